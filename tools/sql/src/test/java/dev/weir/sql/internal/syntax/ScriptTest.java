package dev.weir.sql.internal.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.sql.internal.syntax.QueryExpression.Select;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        a JOIN b USING (k, "j") => Join(Named(a) EVERY INNER Named(b) [k j])
        a x INNER JOIN b AS y ON p => Join(Named(a x) EVERY INNER Named(b y) p)
        a LEFT OUTER JOIN b ON p => Join(Named(a) EVERY LEFT Named(b) p)
        a RIGHT JOIN b ON p FULL JOIN c ON q => Join(Join(Named(a) EVERY RIGHT Named(b) p) EVERY FULL Named(c) q)
        a ASOF JOIN b ON a.t >= b.t TOLERANCE '5s' => Join(Named(a) ASOF INNER Named(b) Binary(GREATER_OR_EQUAL a.t b.t) Literal(5s))
        a ASOF LEFT JOIN b USING (t) TOLERANCE INTERVAL 5 SECOND => Join(Named(a) ASOF LEFT Named(b) [t] Interval(5 SECOND))
        a LATEST LEFT JOIN b ON p => Join(Named(a) LATEST LEFT Named(b) p)
        a latest LATEST JOIN b => Join(Named(a latest) LATEST INNER Named(b))
        a tolerance => Named(a tolerance)
        (SELECT k) => Subquery(Select([Item(k k)]))
        (SELECT k) x JOIN (SELECT v) ON p => Join(Subquery(Select([Item(k k)]) x) EVERY INNER Subquery(Select([Item(v v)])) p)
        """)
    void readsFrom(String from, String tree) {
        assertThat(show(select("SELECT 1 FROM " + from).from())).isEqualTo(tree);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        a.* => Star([a])
        -a::TIME => Unary(MINUS Cast(a SqlType(TIME 0 0)))
        TRY_CAST(a AS INT) => Cast(a SqlType(INTEGER 0 0) true)
        extract(second FROM t) => Call(extract [Literal(second) t])
        first(x ORDER BY y DESC) => Call(first [x] [SortKey(y true)])
        a || b + c => Binary(CONCAT a Binary(ADD b c))
        a || NOT b IS NULL => Unary(IS_NULL Binary(CONCAT a Unary(NOT b)))
        NOT a = b IS NULL => Unary(NOT Unary(IS_NULL Binary(EQUAL a b)))
        p AND t BETWEEN a - INTERVAL '1' DAY AND b AND q => And([p Between(t Binary(SUBTRACT a Interval(1 DAY)) b) q])
        """)
    void readsValues(String value, String tree) {
        assertThat(show(select("SELECT " + value).items().get(0).value())).isEqualTo(tree);
    }

    @Test
    void readsAScript() {
        Script script = Script.parse("""
                CREATE VIEW v AS SELECT * GROUP BY k FILL '1h' HAVING p;
                COPY v TO 'a.csv' (NAME x, table public.candles, trigger '1s', header);
                COPY (SELECT a UNION ALL (SELECT b) UNION ALL SELECT c) TO 'b.csv';
                WITH x AS (SELECT a), y AS (SELECT b n) SELECT c""");

        assertThat(script.statements().stream().map(ScriptTest::show))
                .containsExactly(
                        "CreateView(View(v Select([Item(Star() *)] [k] Literal(1h) p)))",
                        "Copy(Named(v) a.csv [Option(name x) Option(table public.candles) Option(trigger 1s) Option(header)])",
                        "Copy(Subquery(UnionAll([Select([Item(a a)]) Select([Item(b b)]) Select([Item(c c)])])) b.csv)",
                        "Run(With([View(x Select([Item(a a)])) View(y Select([Item(b b n)]))] Select([Item(c c)])))");
        Statement.Copy copy = (Statement.Copy) script.statements().get(1);
        assertThat(script.text().error(copy.options().get(1).at(), "no")).hasMessageStartingWith("line 2, column 28 ");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        SELECT k FROM a ASOF FULL JOIN b => 17 => ASOF FULL JOIN is not
        SELECT k FROM a LEFT b => 22 => expected JOIN
        SELECT k FROM a JOIN b USING k => 30 => expected (
        SELECT k UNION ALL SELECT v LIMIT 1 => 20 => not supported in a UNION
        WITH RECURSIVE a AS (SELECT k) SELECT k => 6 => RECURSIVE is not
        CREATE TABLE a => 1 => only as CREATE VIEW
        COPY a TO b => 11 => a target in single quotes
        COPY SELECT k TO 'a' => 6 => in brackets
        COPY a TO 'b' COPY a TO 'c' => 15 => expected ;
        """)
    void pointsAtTheFault(String sql, int column, String problem) {
        assertThatThrownBy(() -> Script.parse(sql))
                .hasMessageStartingWith("line 1, column " + column + " ")
                .hasMessageContaining(problem);
    }

    @Test
    void refusesEveryKindOfDeepTree() {
        int n = 20_000;
        Stream.of(
                        "(".repeat(n),
                        "SELECT * FROM (".repeat(n),
                        "WITH a AS (".repeat(n),
                        "SELECT 1 UNION ALL (".repeat(n),
                        "SELECT * FROM a" + " JOIN a".repeat(n),
                        "SELECT " + "- ".repeat(n),
                        "SELECT " + "a + NOT ".repeat(n) + "a",
                        "SELECT " + "CASE ".repeat(n),
                        "SELECT " + "f(a ORDER BY ".repeat(n),
                        "SELECT a" + " IS NULL".repeat(n),
                        "SELECT " + "(".repeat(40) + "a" + (" + 1".repeat(200) + ")").repeat(40))
                .forEach(sql -> assertThatThrownBy(() -> Script.parse(sql))
                        .isInstanceOf(SyntaxException.class)
                        .hasMessageMatching("(?s)line 1, column .*the query is (nested )?too .*"));
    }

    private static Select select(String sql) {
        return (Select) ((Statement.Run) Script.parse(sql).statements().get(0)).query();
    }

    /** Leaves out positions, and whatever is null, false or empty. */
    private static String show(Object node) {
        if (node instanceof Expression.Name name) {
            return String.join(".", name.parts());
        } else if (node instanceof List<?> list) {
            return list.stream().map(ScriptTest::show).collect(Collectors.joining(" ", "[", "]"));
        } else if (!(node instanceof Record)) {
            return node.toString();
        }
        List<String> parts = new ArrayList<>();
        for (RecordComponent component : node.getClass().getRecordComponents()) {
            Object value = valueOf(component, node);
            if (!component.getName().equals("at")
                    && value != null
                    && !value.equals(false)
                    && !value.equals(List.of())) {
                parts.add(show(value));
            }
        }
        return node.getClass().getSimpleName() + "(" + String.join(" ", parts) + ")";
    }

    private static Object valueOf(RecordComponent component, Object node) {
        try {
            return component.getAccessor().invoke(node);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
