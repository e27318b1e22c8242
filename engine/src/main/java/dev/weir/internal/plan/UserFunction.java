package dev.weir.internal.plan;

import dev.weir.internal.value.Vector;
import java.util.function.IntConsumer;

/** A user's filter or computed field. Its {@code toString} is the name that they gave it. */
public interface UserFunction {
    /** A step that computes one lane of {@code result}. It is called only for lanes with no bad argument. */
    IntConsumer bind(Vector[] arguments, Vector result);
}
