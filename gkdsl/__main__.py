from gkdsl.cli.entry import run

run()
