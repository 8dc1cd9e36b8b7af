from wireplay.cli import main

main()
