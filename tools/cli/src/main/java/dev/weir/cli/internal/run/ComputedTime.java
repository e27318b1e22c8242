package dev.weir.cli.internal.run;

import dev.weir.formats.read.Computation;
import dev.weir.sql.TimeExpression;
import java.util.List;

/** Adapts a SQL time expression to the file readers, which do not depend on the SQL module. */
record ComputedTime(TimeExpression expression) implements Computation {
    @Override
    public List<String> columns() {
        return expression.columns();
    }

    @Override
    public void set(int column, byte[] utf8, int offset, int length) {
        expression.set(column, utf8, offset, length);
    }

    @Override
    public CharSequence compute() {
        return expression.compute();
    }
}
