from bluffkit.cli.main import main

main()
