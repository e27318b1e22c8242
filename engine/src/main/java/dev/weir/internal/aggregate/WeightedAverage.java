package dev.weir.internal.aggregate;

import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/** The sum of value * weight over the sum of the weights. The products are exact unless a factor is a double. */
final class WeightedAverage extends Average {
    private final Vector values;
    private final Vector weights;
    private final Vector products;
    private final Decimal128 scratch = new Decimal128();

    private WeightedAverage(Vector values, Vector weights, Vector products, MemoryBudget budget) {
        super(Total.sumOf(products, budget), Total.sumOf(weights, budget), values, weights);
        this.values = values;
        this.weights = weights;
        this.products = products;
    }

    static WeightedAverage of(Vector values, Vector weights, MemoryBudget budget) {
        Type type = values.type == Type.DOUBLE || weights.type == Type.DOUBLE ? Type.DOUBLE : Type.DECIMAL;
        return new WeightedAverage(values, weights, new Vector(type, values.values.length), budget);
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        if (products.type == Type.DOUBLE) {
            multiplyDoubles(lanes, count);
        } else if (!multiplyUniform(lanes, count)) {
            multiplyExactly(lanes, count);
        }
        super.addPresent(cells, offset, bases, lanes, count);
    }

    private void multiplyDoubles(int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            int lane = lanes[i];
            products.setDouble(lane, Numbers.toDouble(values, lane) * Numbers.toDouble(weights, lane));
        }
    }

    /** False unless each factor has one scale, and every product fits in a long. */
    private boolean multiplyUniform(int[] lanes, int count) {
        products.uniform = false;
        if (!(values.uniform || values.type == Type.INTEGER) || !(weights.uniform || weights.type == Type.INTEGER)) {
            return false;
        }
        long[] factors = values.values;
        long[] others = weights.values;
        long[] into = products.values;
        long overflow = 0;
        for (int i = 0; i < count; i++) {
            int lane = lanes[i];
            long product = factors[lane] * others[lane];
            overflow |= Math.multiplyHigh(factors[lane], others[lane]) ^ product >> 63;
            into[lane] = product;
        }
        products.scales[0] = Numbers.scale(values, 0) + Numbers.scale(weights, 0);
        products.uniform = overflow == 0;
        return products.uniform;
    }

    private void multiplyExactly(int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            int lane = lanes[i];
            long value = values.values[lane];
            long weight = weights.values[lane];
            long valueHigh = Numbers.high(values, lane);
            long weightHigh = Numbers.high(weights, lane);
            int valueScale = Numbers.scale(values, lane);
            int weightScale = Numbers.scale(weights, lane);
            if (valueHigh == value >> 63 && weightHigh == weight >> 63) {
                products.setDecimal(lane, Math.multiplyHigh(value, weight), value * weight, valueScale + weightScale);
            } else {
                scratch.set(valueHigh, value, valueScale);
                scratch.multiply(weightHigh, weight, weightScale);
                products.setDecimal(lane, scratch.high, scratch.low, scratch.scale);
            }
        }
    }
}
