"""The steps of the `replication` stage."""
