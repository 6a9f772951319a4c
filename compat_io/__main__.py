import sys

from compat_io.cli import main

sys.exit(main())
