package dev.weir.sql;

import static dev.weir.sql.Term.Operator.ADD;
import static dev.weir.sql.Term.Operator.AND;
import static dev.weir.sql.Term.Operator.CASE;
import static dev.weir.sql.Term.Operator.CONCAT;
import static dev.weir.sql.Term.Operator.DIVIDE;
import static dev.weir.sql.Term.Operator.EQUAL;
import static dev.weir.sql.Term.Operator.IS_NULL;
import static dev.weir.sql.Term.Operator.LESS;
import static dev.weir.sql.Term.Operator.LIKE;
import static dev.weir.sql.Term.Operator.MODULO;
import static dev.weir.sql.Term.Operator.MULTIPLY;
import static dev.weir.sql.Term.Operator.NEGATE;
import static dev.weir.sql.Term.Operator.NOT;
import static dev.weir.sql.Term.Operator.OR;
import static dev.weir.sql.Term.Operator.SUBTRACT;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.schema.Column;

/** Has JSqlParser parse one expression, on this thread, and turns its tree into a {@link Term}. */
final class TermReader {
    private final MaskedExpression masked;
    private int depth;

    private TermReader(MaskedExpression masked) {
        this.masked = masked;
    }

    static Term read(Tokens tokens) {
        TermReader reader = new TermReader(new MaskedExpression(tokens));
        Term term = reader.term(reader.parse());
        reader.masked.checkAllRead();
        return term;
    }

    private Expression parse() {
        CCJSqlParser parser = new CCJSqlParser(new StringProvider(masked.text())).withAllowComplexParsing(false);
        try {
            Expression expression = parser.Expression();
            if (parser.getToken(1).kind == CCJSqlParserConstants.EOF) {
                return expression;
            }
            throw masked.errorAtLine(parser.getToken(1).beginLine);
        } catch (ParseException e) {
            SqlException error = masked.errorAtLine(parser.getToken(1).beginLine);
            error.initCause(e);
            throw error;
        }
    }

    private Term term(Expression expression) {
        if (++depth > Limits.DEPTH) {
            throw Limits.tooDeep();
        }
        Term term = convert(expression);
        depth--;
        return term;
    }

    private Term convert(Expression expression) {
        if (expression instanceof Column column) {
            return masked.meaning(column.getColumnName(), Term.class);
        } else if (expression instanceof ExpressionList<?> brackets && brackets.size() == 1) {
            return term(brackets.get(0));
        } else if (expression instanceof Function call) {
            List<Term> arguments = call.getParameters() == null ? List.of() : terms(call.getParameters());
            return new Term.Call(masked.meaning(call.getName(), String.class), arguments, call.isDistinct(), null);
        } else if (expression instanceof AnalyticExpression call) {
            return filtered(call);
        } else if (expression instanceof SignedExpression signed) {
            return signed(signed.getSign(), term(signed.getExpression()));
        } else if (expression instanceof CastExpression cast) {
            SqlType type = masked.meaning(cast.getColDataType().getDataType(), SqlType.class);
            return new Term.Cast(term(cast.getLeftExpression()), type);
        } else if (expression instanceof CaseExpression choice) {
            return choice(choice);
        }
        return condition(expression);
    }

    private Term condition(Expression expression) {
        if (expression instanceof NotExpression not) {
            return NOT.of(term(not.getExpression()));
        } else if (expression instanceof IsNullExpression test) {
            return notIf(test.isNot(), IS_NULL.of(term(test.getLeftExpression())));
        } else if (expression instanceof IsBooleanExpression test) {
            return notIf(test.isNot(), holds(notIf(!test.isTrue(), term(test.getLeftExpression()))));
        } else if (expression instanceof IsDistinctExpression test) {
            Term left = term(test.getLeftExpression());
            Term right = term(test.getRightExpression());
            return notIf(
                    !test.isNot(), OR.of(holds(EQUAL.of(left, right)), AND.of(IS_NULL.of(left), IS_NULL.of(right))));
        } else if (expression instanceof Between range) {
            Term value = term(range.getLeftExpression());
            Term below = LESS.of(value, term(range.getBetweenExpressionStart()));
            return notIf(!range.isNot(), OR.of(below, LESS.of(term(range.getBetweenExpressionEnd()), value)));
        } else if (expression instanceof InExpression in && in.getRightExpression() instanceof ExpressionList<?> list) {
            Term value = term(in.getLeftExpression());
            return notIf(
                    in.isNot(),
                    OR.across(terms(list).stream()
                            .map(choice -> EQUAL.of(value, choice))
                            .toList()));
        } else if (expression instanceof LikeExpression like) {
            Term escape = like.getEscape() instanceof StringValue mask
                    ? masked.meaning(mask.toString(), Term.class)
                    : new Term.Literal("");
            return notIf(
                    like.isNot(), LIKE.of(term(like.getLeftExpression()), term(like.getRightExpression()), escape));
        } else if (expression instanceof BinaryExpression binary) {
            return binary(binary);
        }
        throw masked.errorAtLine(1);
    }

    private Term binary(BinaryExpression binary) {
        String symbol = binary.getStringExpression();
        if (symbol.equals("AND") || symbol.equals("OR")) {
            return (symbol.equals("AND") ? AND : OR).across(terms(chain(binary)));
        }
        Term left = term(binary.getLeftExpression());
        Term right = term(binary.getRightExpression());
        return switch (symbol) {
            case "+" -> ADD.of(left, right);
            case "-" -> SUBTRACT.of(left, right);
            case "*" -> MULTIPLY.of(left, right);
            case "/" -> DIVIDE.of(left, right);
            case "%" -> MODULO.of(left, right);
            case "||" -> CONCAT.of(left, right);
            case "=" -> EQUAL.of(left, right);
            case "<>", "!=" -> NOT.of(EQUAL.of(left, right));
            case "<" -> LESS.of(left, right);
            case ">" -> LESS.of(right, left);
            case "<=" -> NOT.of(LESS.of(right, left));
            case ">=" -> NOT.of(LESS.of(left, right));
            default -> throw masked.errorAtLine(1);
        };
    }

    /** The operands of {@code a OR b OR c}, which is parsed as a tree as deep as the list is long. */
    private static Collection<Expression> chain(BinaryExpression root) {
        Deque<Expression> operands = new ArrayDeque<>();
        Expression rest = root;
        while (rest instanceof BinaryExpression link && link.getClass() == root.getClass()) {
            operands.addFirst(link.getRightExpression());
            rest = link.getLeftExpression();
            while (rest instanceof ExpressionList<?> brackets && brackets.size() == 1) {
                rest = brackets.get(0);
            }
        }
        operands.addFirst(rest);
        return operands;
    }

    private Term filtered(AnalyticExpression call) {
        List<Term> arguments =
                terms(Stream.<Expression>of(call.getExpression(), call.getOffset(), call.getDefaultValue())
                        .filter(Objects::nonNull)
                        .toList());
        return new Term.Call(
                masked.meaning(call.getName(), String.class),
                arguments,
                call.isDistinct(),
                term(call.getFilterExpression()));
    }

    private Term choice(CaseExpression choice) {
        Term subject = choice.getSwitchExpression() == null ? null : term(choice.getSwitchExpression());
        List<Term> operands = new ArrayList<>();
        for (WhenClause when : choice.getWhenClauses()) {
            Term test = term(when.getWhenExpression());
            operands.add(subject == null ? test : EQUAL.of(subject, test));
            operands.add(term(when.getThenExpression()));
        }
        operands.add(choice.getElseExpression() == null ? new Term.Literal(null) : term(choice.getElseExpression()));
        return new Term.Operation(CASE, List.copyOf(operands));
    }

    private static Term signed(char sign, Term operand) {
        if (operand instanceof Term.Literal literal && literal.value() instanceof Long whole) {
            return new Term.Literal(sign == '-' ? -whole : whole);
        }
        return sign == '-' ? NEGATE.of(operand) : ADD.of(new Term.Literal(0L), operand);
    }

    /** True if the condition is true, and never null. */
    private static Term holds(Term condition) {
        return CASE.of(condition, new Term.Literal(true), new Term.Literal(false));
    }

    private static Term notIf(boolean negated, Term condition) {
        return negated ? NOT.of(condition) : condition;
    }

    private List<Term> terms(Collection<? extends Expression> expressions) {
        List<Term> terms = new ArrayList<>();
        for (Expression expression : expressions) {
            terms.add(term(expression));
        }
        return List.copyOf(terms);
    }
}
