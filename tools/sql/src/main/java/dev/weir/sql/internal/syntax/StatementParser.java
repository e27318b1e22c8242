package dev.weir.sql.internal.syntax;

import dev.weir.sql.internal.syntax.Statement.Copy;
import dev.weir.sql.internal.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads one statement of a script. */
final class StatementParser {
    private final Tokens tokens;
    private final QueryParser queries;

    private StatementParser(Tokens tokens) {
        this.tokens = tokens;
        queries = new QueryParser(tokens);
    }

    /** Reads all the tokens, and refuses any that are left over. */
    static List<Statement> statements(Tokens tokens) {
        List<Statement> statements = new ArrayList<>();
        do {
            Statement statement = new StatementParser(tokens).statement();
            if (!tokens.accept(";") && tokens.peek().kind() != Kind.END) {
                throw tokens.unexpected(statement instanceof Copy ? ";" : "an operator, a comma or the next clause");
            }
            statements.add(statement);
        } while (tokens.peek().kind() != Kind.END);
        return List.copyOf(statements);
    }

    private Statement statement() {
        int at = tokens.peek().start();
        if (tokens.accept("CREATE", "VIEW")) {
            int nameAt = tokens.peek().start();
            String name = tokens.takeName();
            tokens.expect("AS");
            return new Statement.CreateView(at, new View(nameAt, name, queries.query()));
        }
        return tokens.accept("COPY") ? copy(at) : new Statement.Run(at, queries.query());
    }

    private Statement copy(int at) {
        Token first = tokens.peek();
        if (first.is("SELECT") || first.is("WITH")) {
            throw tokens.error(first, "put the query in brackets, as in COPY (SELECT ...) TO 'out.csv'");
        }
        FromItem source = first.is("(")
                ? new FromItem.Subquery(first.start(), queries.bracketed(), null)
                : new FromItem.Named(first.start(), tokens.takeName(), null);
        tokens.expect("TO");
        if (tokens.peek().kind() != Kind.STRING) {
            throw tokens.unexpected("a target in single quotes");
        }
        String target = tokens.take().text();
        List<Copy.Option> options = List.of();
        if (tokens.accept("(")) {
            options = tokens.takeList(this::option);
            tokens.expect(")");
        }
        return new Copy(at, source, target, options);
    }

    private Copy.Option option() {
        int at = tokens.peek().start();
        String name = tokens.takeName().toLowerCase(Locale.ROOT);
        String value = switch (tokens.peek().kind()) {
            case WORD, QUOTED_NAME -> String.join(".", tokens.takePath());
            case STRING, NUMBER -> tokens.take().text();
            case SYMBOL, END -> null;
        };
        return new Copy.Option(at, name, value);
    }
}
