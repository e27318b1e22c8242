package dev.weir.internal.runtime;

import dev.weir.internal.delivery.Delivery;
import dev.weir.internal.operator.Output;
import dev.weir.internal.plan.QueryPlan;

/** A query and its two sinks: {@code output} takes the items, and the deliveries say which are new. */
public record QuerySetup(String name, QueryPlan plan, Output output, Delivery rows, Delivery rejects) {}
