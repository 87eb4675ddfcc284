"""What the tests share: real brokers, a daemon, a client and some ink."""
