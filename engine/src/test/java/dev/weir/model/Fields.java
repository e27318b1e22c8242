package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Schema;

/** The schema of every scenario: a field of each type to group by, and some to aggregate. */
final class Fields {
    private static final Schema.Builder BUILDER = Schema.builder();

    static final Expr.OfText SYMBOL = BUILDER.text("symbol");
    static final Expr.OfInteger VENUE = BUILDER.integer("venue");
    static final Expr.OfDecimal STRIKE = BUILDER.decimal("strike");
    static final Expr.OfDouble RATIO = BUILDER.real("ratio");
    static final Expr.OfBoolean BUY = BUILDER.bool("buy");
    static final Expr.OfTimestamp EXPIRY = BUILDER.timestamp("expiry");
    static final Expr.OfText ID = BUILDER.text("id");
    static final Expr.OfDecimal PRICE = BUILDER.decimal("price");
    static final Expr.OfInteger SIZE = BUILDER.integer("size");
    static final Expr.OfDouble LOAD = BUILDER.real("load");
    static final Schema SCHEMA = BUILDER.build();

    private Fields() {}
}
