package dev.weir.sql.internal.syntax;

/** The text of a query, which can point at a place in itself. */
public record SqlText(String text) {
    private static final int CONTEXT_CHARS = 50;

    /** The problem, its line and column, and that part of the line with a mark under it. */
    public SyntaxException error(int offset, String problem) {
        int lineStart = text.lastIndexOf('\n', offset - 1) + 1;
        int lineEnd = text.indexOf('\n', offset);
        long line = 1 + text.chars().limit(offset).filter(c -> c == '\n').count();
        int from = Math.max(lineStart, offset - CONTEXT_CHARS);
        int to = Math.min(lineEnd < 0 ? text.length() : lineEnd, offset + CONTEXT_CHARS);
        return new SyntaxException("line " + line + ", column " + (text.codePointCount(lineStart, offset) + 1)
                + " of the query: " + problem
                + "\n  " + text.substring(from, to).replaceAll("\\p{Cc}", " ").stripTrailing()
                + "\n  " + " ".repeat(text.codePointCount(from, offset)) + "^");
    }
}
