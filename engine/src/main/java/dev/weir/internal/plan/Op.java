package dev.weir.internal.plan;

/**
 * A built-in function. Its name is stored in state directories. Unless said otherwise, the arguments have one type,
 * and a null argument gives null.
 */
public enum Op {
    /** Decimals or doubles, as for the next four. */
    ADD,
    SUBTRACT,
    MULTIPLY,
    /** Takes the sign of the dividend; null for a zero divisor. */
    MODULO,
    /** Always gives a double; null for a zero divisor. */
    DIVIDE,
    /** A decimal or a double, as for the next four. */
    NEGATE,
    ABS,
    FLOOR,
    CEIL,
    /** Half away from zero. The second argument is an integer: the digits to keep after the point. */
    ROUND,
    EQUAL,
    LESS,
    /** Three-valued, as is {@link #OR}: a deciding side hides a null or bad one. */
    AND,
    OR,
    NOT,
    IS_NULL,
    /** Text, pattern, and a literal that holds the escape character or is empty. */
    LIKE,
    /** Condition, then, otherwise. Only the chosen side is judged. */
    CHOOSE,
    COALESCE,
    /** To the call's type. A value that does not convert is bad. */
    CAST,
    /** A decimal, then precision and scale as integer literals. A value that does not fit is bad. */
    FIT,
    LOWER,
    UPPER,
    /** Text, then start (from 1) and length as integers, in characters. */
    SUBSTRING,
    CONCAT,
    /** A timestamp plus an integer of nanoseconds, saturating. */
    SHIFT,
    /** A timestamp, and a {@link CalendarUnit} as a literal. It reads the query's zone, as do the next three. */
    DATE_TRUNC,
    /** A timestamp, then a width and an offset as literals of nanoseconds. */
    TIME_BUCKET,
    /** The same, with a width in months. */
    MONTH_BUCKET,
    /** A timestamp, and a {@link CalendarField} as a literal. */
    EXTRACT,
    /** Doubles, as for the next four. Null outside the function's domain. */
    SQRT,
    LN,
    LOG10,
    EXP,
    POWER,
    /** A decimal or a double; gives an integer. */
    SIGN,
    /** Any number of arguments, of which it skips the null ones, as does {@link #GREATEST}. */
    LEAST,
    GREATEST,
    /** Null in place of a bad value. */
    TRY,
    /** In characters. */
    LENGTH,
    /** Text, and the characters to take off its ends. */
    TRIM,
    /** Text, what to look for, and what to put in its place. */
    REPLACE,
    /** Text, a separator, and an integer that counts from 1, or back from -1. */
    SPLIT_PART,
    STARTS_WITH,
    CONTAINS,
    /** Text, and a pattern as a literal. */
    REGEXP_MATCHES,
    /** The same, then a group's number as a literal. */
    REGEXP_EXTRACT,
    /** The same, with a replacement in place of the number, as for the next. */
    REGEXP_REPLACE,
    REGEXP_REPLACE_ALL,
    /** The text itself, which is bad unless it is such a sketch. So too for the next. */
    AS_DISTINCT_SKETCH,
    AS_PERCENTILE_SKETCH
}
