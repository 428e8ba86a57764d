from galpi.cli import main

main()
