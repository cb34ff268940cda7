from plainsay.cli.main import main

main()
