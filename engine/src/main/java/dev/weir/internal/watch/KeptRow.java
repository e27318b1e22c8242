package dev.weir.internal.watch;

import dev.weir.internal.operator.Change;
import dev.weir.internal.value.Vector;
import java.util.List;

/** A row whose values are the first lane of vectors that no longer change. */
public record KeptRow(long number, Change change, long windowStart, long windowEnd, List<Vector> columns) {}
