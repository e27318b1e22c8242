package dev.weir.delta;

import dev.weir.Expr;
import io.delta.kernel.Snapshot;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A query's columns as those of a Delta table. */
record TableSchema(StructType type) {
    /** These would need column mapping, which shuts out many readers. */
    private static final Pattern FORBIDDEN = Pattern.compile("[ ,;{}()\n\t=]");

    static TableSchema of(List<Expr> columns) {
        StructType type = new StructType();
        for (Expr column : columns) {
            if (FORBIDDEN.matcher(column.name()).find()) {
                throw new IllegalArgumentException("a Delta column cannot be named '" + column.name()
                        + "': it allows no space and none of ,;{}()=. Give it a name with AS.");
            }
            type = type.add(column.name(), typeOf(column));
        }
        return new TableSchema(type);
    }

    /** Refuses a table in which files of this schema would not be valid. */
    void requireFits(Snapshot table) throws IOException {
        if (!table.getPartitionColumnNames().isEmpty()
                || !table.getTableProperties()
                        .getOrDefault("delta.columnMapping.mode", "none")
                        .equalsIgnoreCase("none")) {
            throw new IOException(
                    "the table has partitions or column mapping, which Weir does not write. Name a new directory.");
        }
        if (!describe(table.getSchema()).equals(describe(type))) {
            throw new IOException("the table has other columns than the query. Name a new directory.\n  the table: "
                    + describe(table.getSchema()) + "\n  the query: " + describe(type));
        }
    }

    private static String describe(StructType type) {
        return type.fields().stream()
                .map(field -> field.getName() + " " + field.getDataType() + (field.isNullable() ? "" : " not null"))
                .collect(Collectors.joining(", "));
    }

    private static DataType typeOf(Expr column) {
        if (column instanceof Expr.OfDecimal decimal) {
            return new DecimalType(decimal.precision(), decimal.scale());
        } else if (column instanceof Expr.OfInteger) {
            return LongType.LONG;
        } else if (column instanceof Expr.OfDouble) {
            return DoubleType.DOUBLE;
        } else if (column instanceof Expr.OfBoolean) {
            return BooleanType.BOOLEAN;
        }
        return column instanceof Expr.OfTimestamp ? TimestampType.TIMESTAMP : StringType.STRING;
    }
}
