package dev.weir.sql;

import dev.weir.sql.Token.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * One expression, rewritten for JSqlParser. That knows many dialects, and takes hundreds of words such as {@code key}
 * for keywords. So each name, literal and type becomes a quoted number that stands for it, and only the keywords of
 * this dialect remain: no column trips the parser, and it can read nothing that would then be ignored. Each piece is on
 * a line of its own, so the line of a syntax error leads back to the token.
 */
final class MaskedExpression {
    private static final Set<String> INFIX = Set.of(
            "+", "-", "*", "/", "%", "||", "=", "<>", "!=", "<", "<=", ">", ">=", "AND", "OR", "LIKE", "BETWEEN");
    private static final Set<String> RESERVED = Set.of(
            "SELECT",
            "DISTINCT",
            "WHERE",
            "HAVING",
            "AS",
            "AND",
            "OR",
            "IS",
            "LIKE",
            "BETWEEN",
            "THEN",
            "ELSE",
            "FROM");
    private static final MathContext DECIMAL_DIGITS = new MathContext(38);

    private final Tokens tokens;
    private final StringBuilder text = new StringBuilder();
    private final List<Token> origins = new ArrayList<>();
    private final List<Object> meanings = new ArrayList<>();
    private final BitSet read = new BitSet();
    private int nesting;

    /** Takes tokens for as long as they continue the expression. */
    MaskedExpression(Tokens tokens) {
        this.tokens = tokens;
        expression();
    }

    String text() {
        return text.toString();
    }

    /** What a quoted number stands for: a {@link Term}, an {@link SqlType} or a function's name. */
    <T> T meaning(String mask, Class<T> kind) {
        int index = Integer.parseInt(mask.substring(1, mask.length() - 1));
        read.set(index);
        return kind.cast(meanings.get(index));
    }

    /** Refuses an expression of which a piece was not asked for, so that none is ever ignored. */
    void checkAllRead() {
        if (read.cardinality() < meanings.size()) {
            throw errorAtLine(1);
        }
    }

    SqlException errorAtLine(int line) {
        Token token = origins.get(Math.max(0, Math.min(line, origins.size()) - 1));
        return tokens.error(token, "the expression cannot be read here; complete it, or put its parts in brackets");
    }

    private void expression() {
        if (++nesting > Limits.NESTING) {
            throw tokens.error(
                    tokens.peek(),
                    "the query is nested too deeply: the most is " + Limits.NESTING + " levels; simplify it");
        }
        do {
            operand();
            suffixes();
        } while (infix());
        nesting--;
    }

    private boolean infix() {
        if (tokens.accept("==")) {
            emit("=");
            return true;
        }
        if (INFIX.contains(tokens.peek().keyword())) {
            return pass(tokens.peek().keyword());
        }
        if (pass("NOT", "LIKE")
                || pass("NOT", "BETWEEN")
                || pass("IS", "DISTINCT", "FROM")
                || pass("IS", "NOT", "DISTINCT", "FROM")) {
            return true;
        }
        if (tokens.accept("NOT")) {
            throw tokens.unexpected("IN, LIKE or BETWEEN");
        }
        return false;
    }

    private void suffixes() {
        while (true) {
            if (pass("::")) {
                emit(mask(SqlType.read(tokens)));
            } else if (pass("IN") || pass("NOT", "IN")) {
                require("(");
                list();
                require(")");
            } else if (tokens.peek().is("ESCAPE") && tokens.peek(1).kind() == Kind.STRING) {
                pass("ESCAPE");
                emit(mask(new Term.Literal(tokens.take().text())).replace('"', '\''));
            } else if (!truthTest()) {
                return;
            }
        }
    }

    private boolean truthTest() {
        if (!tokens.peek().is("IS")
                || tokens.peek(tokens.peek(1).is("NOT") ? 2 : 1).is("DISTINCT")) {
            return false;
        }
        pass("IS");
        pass("NOT");
        if (pass("NULL") || pass("TRUE") || pass("FALSE")) {
            return true;
        }
        throw tokens.unexpected("NULL, TRUE, FALSE or DISTINCT FROM");
    }

    private void operand() {
        prefixes();
        Token token = tokens.peek();
        if (pass("(")) {
            expression();
            require(")");
        } else if (pass("CASE")) {
            choice();
        } else if (pass("CAST", "(")) {
            bracketed();
            require("AS");
            emit(mask(SqlType.read(tokens)));
            require(")");
        } else if (token.kind() == Kind.WORD && tokens.peek(1).is("(") && !RESERVED.contains(token.keyword())) {
            call();
        } else {
            emit(mask(leaf()));
        }
    }

    private void prefixes() {
        for (int count = 0; pass("NOT") || pass("-") || pass("+"); count++) {
            if (count == Limits.NESTING) {
                throw Limits.tooDeep();
            }
        }
    }

    private void choice() {
        if (!tokens.peek().is("WHEN")) {
            bracketed();
        }
        do {
            require("WHEN");
            bracketed();
            require("THEN");
            bracketed();
        } while (tokens.peek().is("WHEN"));
        if (pass("ELSE")) {
            bracketed();
        }
        require("END");
    }

    private void call() {
        Token name = tokens.take();
        String function = name.text().toLowerCase(Locale.ROOT);
        emit(mask(function));
        require("(");
        pass("DISTINCT");
        if (tokens.accept("*")) {
            emit(mask(new Term.Star()));
        } else if (!tokens.peek().is(")")) {
            list();
            while (function.equals("substring") && (tokens.accept("FROM") || tokens.accept("FOR"))) {
                emit(",");
                expression();
            }
        }
        if (!Functions.exists(function) && !tokens.peek(1).is("OVER")) {
            String refusal = name.is("LEFT") || name.is("RIGHT") ? null : Unsupported.startedBy(name);
            throw tokens.error(name, refusal != null ? refusal : Functions.unknown(name.text()));
        }
        require(")");
        if (pass("FILTER", "(")) {
            require("WHERE");
            expression();
            require(")");
        }
        if (tokens.peek().is("OVER")) {
            throw tokens.unexpected("an operator");
        }
    }

    private Term leaf() {
        Token token = tokens.peek();
        boolean beforeString = tokens.peek(1).kind() == Kind.STRING;
        if (token.kind() == Kind.STRING) {
            return new Term.Literal(tokens.take().text());
        }
        if (token.kind() == Kind.NUMBER) {
            return number(tokens.take());
        }
        if (tokens.accept("NULL")) {
            return new Term.Literal(null);
        }
        if (tokens.accept("TRUE") || tokens.accept("FALSE")) {
            return new Term.Literal(token.is("TRUE"));
        }
        if (beforeString && (tokens.accept("TIMESTAMP") || tokens.accept("DATE"))) {
            return new Term.Cast(new Term.Literal(tokens.take().text()), SqlType.TIMESTAMP);
        }
        if ((beforeString || tokens.peek(1).kind() == Kind.NUMBER) && tokens.accept("INTERVAL")) {
            return interval(tokens.take());
        }
        if (!token.isName()
                || RESERVED.contains(token.keyword())
                || tokens.peek(1).is("BY")) {
            throw tokens.unexpected("a column or a value");
        }
        return new Term.Name(tokens.takePath());
    }

    private Term number(Token token) {
        if (token.text().matches("\\d{1,18}")) {
            return new Term.Literal(Long.parseLong(token.text()));
        }
        if (token.text().length() > 200 || token.text().matches(".*[eE][-+]?0*[1-9]\\d{3,}")) {
            throw tokens.error(token, "this number is out of range; use at most 38 digits and an exponent below 1000");
        }
        return new Term.Literal(new BigDecimal(token.text(), DECIMAL_DIGITS));
    }

    private Term interval(Token amount) {
        boolean hasUnit = amount.text().matches("[-+\\d. ]+")
                && tokens.peek().kind() == Kind.WORD
                && !amount.text().equals("0");
        boolean unitFollows = Durations.unitNanos(tokens.peek().keyword().toLowerCase(Locale.ROOT)) != 0;
        String unit = hasUnit || unitFollows ? " " + tokens.take().text() : "";
        try {
            return new Term.Literal(Durations.parse(amount.text() + unit));
        } catch (IllegalArgumentException e) {
            throw tokens.error(amount, String.valueOf(e.getMessage()));
        }
    }

    private void list() {
        do {
            expression();
        } while (pass(","));
    }

    /** Without brackets, JSqlParser takes a condition here only in a mode whose time is exponential in the nesting. */
    private void bracketed() {
        emit("(");
        expression();
        emit(")");
    }

    private void require(String keyword) {
        tokens.expect(keyword);
        emit(keyword);
    }

    private boolean pass(String... keywords) {
        boolean found = tokens.accept(keywords);
        if (found) {
            emit(String.join(" ", keywords));
        }
        return found;
    }

    private String mask(Object meaning) {
        meanings.add(meaning);
        return "\"" + (meanings.size() - 1) + "\"";
    }

    private void emit(String piece) {
        // Without the spaces, a line that holds only a slash would end the statement, as it does in Oracle.
        text.append(' ').append(piece).append(" \n");
        origins.add(tokens.peek(-1));
    }
}
