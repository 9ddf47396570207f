from estante.cli import main

main()
