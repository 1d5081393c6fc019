# The sources of the memory map.
