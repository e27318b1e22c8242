package dev.weir.internal.expr;

import static dev.weir.internal.expr.Batch.FAILED_CAST;
import static dev.weir.internal.expr.Batch.decimal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.internal.expr.Batch.Bad;
import dev.weir.internal.plan.Calls;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.Op;
import dev.weir.internal.plan.UserFunction;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgramTest {
    private static final Bad A = new Bad(2);
    private static final Bad B = new Bad(3);
    private static final Boolean T = true;
    private static final Boolean F = false;

    private final Batch batch = new Batch();
    private final Node left = batch.field(Type.BOOLEAN, T, T, T, T, F, F, F, F, null, null, null, null, A, A, A, A);
    private final Node right = batch.field(Type.BOOLEAN, T, F, null, B, T, F, null, B, T, F, null, B, T, F, null, B);

    @Test
    void falseDecidesAnd() {
        assertThat(batch.run(Calls.of(Op.AND, Type.BOOLEAN, left, right), 16))
                .containsExactly(T, F, null, B, F, F, F, F, null, F, null, B, A, F, A, A);
    }

    @Test
    void trueDecidesOr() {
        assertThat(batch.run(Calls.of(Op.OR, Type.BOOLEAN, left, right), 16))
                .containsExactly(T, T, T, T, T, F, null, B, T, null, null, B, T, A, A, A);
    }

    @Test
    void aBadValueIsNotNull() {
        assertThat(batch.run(Calls.of(Op.IS_NULL, Type.BOOLEAN, right), 4)).containsExactly(F, F, T, B);
    }

    @Test
    void coalesceJudgesItsFallbackOnlyAfterNull() {
        assertThat(batch.run(Calls.of(Op.COALESCE, Type.BOOLEAN, left, right), 16))
                .containsExactly(T, T, T, T, F, F, F, F, T, F, null, B, A, A, A, A);
    }

    @Test
    void chooseJudgesOnlyTheChosenSide() {
        Node condition = batch.field(Type.BOOLEAN, T, F, null, A, T, F, T);
        Node then = batch.field(Type.TEXT, "a", A, "c", "d", A, "f", null);
        Node otherwise = batch.field(Type.TEXT, B, "B", "C", "D", "E", B, "G");
        assertThat(batch.run(Calls.of(Op.CHOOSE, Type.TEXT, condition, then, otherwise), 7))
                .containsExactly("a", "B", "C", A, A, B, null);
    }

    @Test
    void aUsersFunctionSeesNullsButNothingBadAndRunsOncePerLane() {
        List<Integer> seen = new ArrayList<>();
        UserFunction function = (arguments, result) -> lane -> {
            seen.add(lane);
            result.setLong(lane, arguments[0].isPresent(lane) ? 10 : 20);
        };
        batch.program.add(Calls.cast(new Node.Custom(function, Type.INTEGER, List.of(right)), Type.TEXT));
        assertThat(batch.run(new Node.Custom(function, Type.INTEGER, List.of(right)), 5))
                .containsExactly(10L, 10L, 20L, B, 10L);
        assertThat(seen).containsExactly(0, 1, 2, 4);
    }

    @Test
    void aUsersFunctionOfConstantsStillRunsForEachLane() {
        UserFunction function = (arguments, result) -> lane -> result.setLong(lane, lane);
        assertThat(batch.run(new Node.Custom(function, Type.INTEGER, List.of()), 2))
                .containsExactly(0L, 1L);
    }

    @Test
    void aFieldIsItsInputAndEqualNodesShareAVector() {
        assertThat(batch.program.add(left)).isSameAs(batch.inputs[0]);
        assertThat(batch.program.add(Calls.not(left))).isSameAs(batch.program.add(Calls.not(left)));
    }

    @Test
    void constantsFillEveryLane() {
        Node text = new Node.Literal(Type.TEXT, "é");
        Node half = new Node.Literal(Type.DECIMAL, decimal("-0.50"));
        assertThat(batch.run(Calls.of(Op.UPPER, Type.TEXT, text), 16)).containsOnly("É");
        assertThat(batch.run(Calls.arithmetic(Op.ADD, half, Calls.integer(-2)), 16))
                .containsOnly(decimal("-2.50"));
        assertThat(batch.run(Calls.cast(text, Type.INTEGER), 16)).containsOnly(FAILED_CAST);
        assertThat(batch.run(new Node.Literal(Type.DECIMAL, null), 16)).containsOnlyNulls();
        assertThat(batch.run(new Node.Literal(Type.DOUBLE, 0.5), 16)).containsOnly(0.5);
        assertThat(batch.run(new Node.Literal(Type.BOOLEAN, true), 16)).containsOnly(true);
    }

    @Test
    void followsAnInputWhoseBytesAreReplaced() {
        Node.Field text = batch.field(Type.TEXT, "ab");
        Node upper = Calls.of(Op.UPPER, Type.TEXT, text);
        assertThat(batch.run(upper, 1)).containsExactly("AB");
        batch.inputs[text.index()].bytes = new byte[] {'c', 'd'};
        assertThat(batch.run(upper, 1)).containsExactly("CD");
    }

    @Test
    void keepsBytesThatAreNotUtf8() {
        Node.Field text = batch.field(Type.TEXT);
        batch.inputs[text.index()].setText(0, new byte[] {'a', (byte) 0xE9, 'b', (byte) 0xC3}, 0, 4);
        Vector upper = batch.program.add(Calls.of(Op.UPPER, Type.TEXT, text));
        batch.program.run(1);
        assertThat(upper.textLength(0)).isEqualTo(4);
        assertThat(upper.bytes).startsWith('A', 0xE9, 'B', 0xC3);
    }

    @Test
    void refusesWhatOnlyAWindowKnows() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> batch.program.add(Node.Bound.WINDOW_END))
                .withMessageContaining("window_end");
    }

    @Test
    void lenientFunctionsAllocateNothing() {
        Node either = Calls.of(Op.OR, Type.BOOLEAN, left, Calls.of(Op.IS_NULL, Type.BOOLEAN, right));
        Node text = Calls.of(Op.COALESCE, Type.TEXT, Calls.cast(right, Type.TEXT), new Node.Literal(Type.TEXT, "none"));
        Node chosen = Calls.of(Op.CHOOSE, Type.TEXT, Calls.of(Op.AND, Type.BOOLEAN, either, right), text, text);
        batch.program.add(
                new Node.Custom((in, out) -> lane -> out.copy(lane, in[0], lane), Type.TEXT, List.of(chosen)));
        assertThat(StrictOpsTest.bytesAllocatedBy(batch.program, 16)).isZero();
    }
}
