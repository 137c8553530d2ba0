"""`python -m specsift`."""

from specsift.cli import main

if __name__ == "__main__":
    main()
