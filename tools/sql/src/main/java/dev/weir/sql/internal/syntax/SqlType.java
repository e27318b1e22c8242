package dev.weir.sql.internal.syntax;

/** The target of a cast. The precision is 0 unless a decimal states one. */
public record SqlType(Base base, int precision, int scale) {
    static final SqlType TIMESTAMP = new SqlType(Base.TIMESTAMP, 0, 0);
    static final SqlType TIME = new SqlType(Base.TIME, 0, 0);

    private static final int MAX_PRECISION = 38;

    public enum Base {
        INTEGER,
        DECIMAL,
        DOUBLE,
        TEXT,
        BOOLEAN,
        TIMESTAMP,
        /** The time of day. */
        TIME
    }

    static SqlType read(Tokens tokens) {
        Token name = tokens.peek();
        Base base = switch (name.keyword()) {
            case "INTEGER", "INT", "BIGINT", "SMALLINT", "TINYINT", "LONG" -> Base.INTEGER;
            case "DECIMAL", "NUMERIC" -> Base.DECIMAL;
            case "DOUBLE", "FLOAT", "REAL" -> Base.DOUBLE;
            case "TEXT", "VARCHAR", "STRING" -> Base.TEXT;
            case "BOOLEAN", "BOOL" -> Base.BOOLEAN;
            case "TIMESTAMP", "TIMESTAMPTZ" -> Base.TIMESTAMP;
            case "TIME" -> Base.TIME;
            default -> throw tokens.unexpected("INTEGER, DECIMAL, DOUBLE, TEXT, BOOLEAN, TIMESTAMP or TIME");
        };
        tokens.take();
        if (base == Base.DOUBLE) {
            tokens.accept("PRECISION");
        }
        if (!tokens.accept("(")) {
            return new SqlType(base, 0, 0);
        }
        if (base != Base.DECIMAL) {
            throw tokens.error(name, "only DECIMAL takes a size; write " + name.text() + " alone");
        }
        long precision = tokens.takeWholeNumber();
        long scale = tokens.accept(",") ? tokens.takeWholeNumber() : 0;
        tokens.expect(")");
        if (precision < 1 || precision > MAX_PRECISION || scale > precision) {
            throw tokens.error(name, "a decimal has a precision of 1 to 38, and a scale of 0 to its precision");
        }
        return new SqlType(base, (int) precision, (int) scale);
    }
}
