package dev.weir.sql.internal.syntax;

import java.util.List;

/** One or more statements, and the text that their positions refer to. */
public record Script(SqlText text, List<Statement> statements) {
    /** Throws a {@link SyntaxException} for any text that is not a script. The last {@code ;} is optional. */
    public static Script parse(String sql) {
        if (sql.length() > SyntaxLimits.TEXT_CHARS) {
            throw new SyntaxException(SyntaxLimits.TOO_LONG);
        }
        SqlText text = new SqlText(sql);
        return new Script(text, StatementParser.statements(new Tokens(text)));
    }
}
