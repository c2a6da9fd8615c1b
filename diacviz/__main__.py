from diacviz.cli import main

main()
