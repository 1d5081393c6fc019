"""Makes random programs that leave their buffers for a later pass to free.

`@main` takes three flags and a count from 0 to 3. Every buffer is written whole
before it is read, and every load goes into the checksum that `@main` returns.
So the result is defined, and it changes if two live buffers share bytes.
"""
