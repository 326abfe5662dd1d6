"""A reader for each kind of source other than brat. Most end in `building.build`."""
