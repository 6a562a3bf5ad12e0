"""One match: deals, clock, record, and the service that bots connect to. No database."""
