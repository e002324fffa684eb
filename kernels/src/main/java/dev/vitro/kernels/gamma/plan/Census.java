package dev.vitro.kernels.gamma.plan;

import java.util.List;

/** How many terms a table is given by the host, and the values in each of its columns. */
public record Census(long terms, List<Domain> columns) {}
