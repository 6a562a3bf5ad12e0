"""What can be worked out from a match record. No I/O."""

# Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise the networks'
# arrays are paged in afresh at each call, which is a third of a review (scripts/bench review).
bytes(2**24)
