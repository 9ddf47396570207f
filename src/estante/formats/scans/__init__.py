"""OCR. Readers only mark the pages that need it; `queue.finished` has Tesseract read them."""
