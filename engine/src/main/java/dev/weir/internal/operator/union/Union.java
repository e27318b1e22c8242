package dev.weir.internal.operator.union;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Passes on the rows of all its inputs as they come. They keep their lanes and their origin, so an event is still that event.
 * A time column's watermark is the least of those that the inputs have for it.
 */
public final class Union implements Edge {
    private final Part[] inputs;
    private final Batch output;
    private final List<Integer> columnIndexes = new ArrayList<>();
    private final List<Vector> columns = new ArrayList<>();
    private final List<Least> clocks = new ArrayList<>();
    private final Operator giver = new Operator() {
        @Override
        public void push(Batch batch) {
            next.push(batch);
        }
    };

    /** The input that is now calling. The watermark that is being passed on is that input's. */
    private int speaking;

    private int open;
    private long greatestTime = Times.MINUS_INFINITY;

    public Union(List<Edge> edges) {
        inputs = new Part[edges.size()];
        Arrays.setAll(inputs, place -> edges.get(place).feed(new Part(place, edges.get(place))));
        open = inputs.length;
        int capacity =
                edges.stream().mapToInt(edge -> edge.batch().capacity()).max().orElseThrow();
        output = new Batch(new Vector[0], capacity, edges.get(0).batch().origin);
    }

    @Override
    public Batch batch() {
        return output;
    }

    @Override
    public Vector column(int index) {
        if (!columnIndexes.contains(index)) {
            for (Part input : inputs) {
                input.columns.add(input.edge.column(index));
            }
            columnIndexes.add(index);
            columns.add(new Vector(inputs[0].edge.column(index).type, output.capacity()));
        }
        return columns.get(columnIndexes.indexOf(index));
    }

    @Override
    public Clock clock(int column) {
        Least clock = new Least(column);
        clocks.add(clock);
        return clock;
    }

    @Override
    public <T extends Operator> T feed(T consumer) {
        return giver.feed(consumer);
    }

    private final class Least implements Clock {
        private final Clock[] ofInputs = new Clock[inputs.length];
        private final long[] reached = new long[inputs.length];

        Least(int column) {
            Arrays.setAll(ofInputs, place -> inputs[place].edge.clock(column));
            Arrays.fill(reached, Times.MINUS_INFINITY);
        }

        private long ofSpeaker(long watermark) {
            return inputs[speaking].ended
                    ? Times.PLUS_INFINITY
                    : Math.max(reached[speaking], ofInputs[speaking].at(watermark));
        }

        @Override
        public long at(long watermark) {
            long least = ofSpeaker(watermark);
            for (int place = 0; place < reached.length; place++) {
                least = place == speaking ? least : Math.min(least, reached[place]);
            }
            return least;
        }
    }

    private final class Part extends Operator {
        private final int place;
        private final Edge edge;
        private final List<Vector> columns = new ArrayList<>();
        private boolean ended;

        Part(int place, Edge edge) {
            this.place = place;
            this.edge = edge;
        }

        @Override
        public void push(Batch batch) {
            speaking = place;
            for (int i = 0; i < columns.size(); i++) {
                Union.this.columns.get(i).mirror(columns.get(i), batch.size);
            }
            output.watermarks.follow(batch.watermarks, batch.size, Clock.SAME);
            giver.push(output.select(batch, batch.lanes, batch.count));
        }

        @Override
        public void advance(long watermark) {
            speaking = place;
            for (int i = 0; i < clocks.size(); i++) {
                clocks.get(i).reached[place] = clocks.get(i).ofSpeaker(watermark);
            }
            giver.advance(watermark);
        }

        @Override
        public void end(long ownGreatestTime) {
            ended = true;
            greatestTime = Math.max(greatestTime, ownGreatestTime);
            if (--open > 0) {
                advance(Times.PLUS_INFINITY);
            } else {
                speaking = place;
                giver.end(greatestTime);
            }
        }
    }
}
