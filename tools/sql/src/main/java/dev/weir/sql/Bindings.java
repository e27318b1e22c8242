package dev.weir.sql;

import dev.weir.Expr;
import dev.weir.formats.read.Binding;

/** Makes the binding of an input. Only this class and {@link ComputedTime} need {@code weir-formats}, which is optional. */
final class Bindings {
    private Bindings() {}

    static Binding of(ScriptPlan.OfInput input, boolean needsTimeOfDay) {
        ScriptPlan.OfInput.Text text = input.text;
        if (text == null) {
            throw new IllegalArgumentException("the input '" + input.stream().name()
                    + "' has a schema of your own, so say which column fills each field with Binding.builder()");
        }
        Binding.Builder binding = Binding.builder().schema(input.stream().schema());
        if (text.timeColumn() != null && text.timeExpression() != null) {
            binding.time(text.timeColumn(), new ComputedTime(text.timeExpression()));
        } else if (text.timeColumn() != null) {
            binding.time(text.timeColumn());
        }
        if (needsTimeOfDay) {
            binding.needsTimeOfDay();
        }
        for (SqlPlan.Field field : text.fields()) {
            if (!field.companion()) {
                binding.field(field.field(), field.column());
            } else if (field.field() instanceof Expr.OfDecimal number) {
                binding.jsonNumber(number, field.column());
            } else {
                binding.jsonBoolean((Expr.OfBoolean) field.field(), field.column());
            }
        }
        return binding.build();
    }
}
