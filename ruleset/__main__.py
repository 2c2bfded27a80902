from ruleset.cli import main

main()
