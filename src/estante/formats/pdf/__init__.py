"""What a PDF file holds, through PDFium: its pages' text, their pictures and its attachments."""
