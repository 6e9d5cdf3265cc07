import sys

from gkdsl.cli.main import main

sys.exit(main())
