package dev.weir.model;

import dev.weir.Expressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The events and the watermarks of the streams of an engine, from steps that each hold at most one event. */
final class Tape {
    final List<Step> steps;

    private final Map<Feed, ModelWatermark> clocks = new LinkedHashMap<>();
    private final Map<Feed, List<Fact>> malformed = new HashMap<>();
    private final Map<Feed, History> histories = new HashMap<>();

    Tape(List<Feed> streams, List<Step> steps) {
        this.steps = steps;
        Map<Feed, List<Fact>> events = new HashMap<>();
        Map<Feed, long[]> watermarks = new HashMap<>();
        for (Feed feed : streams) {
            clocks.put(feed, new ModelWatermark(feed.options()));
            events.put(feed, new ArrayList<>());
            watermarks.put(feed, new long[steps.size() + 1]);
            watermarks.get(feed)[0] = clocks.get(feed).value();
        }
        for (int moment = 1; moment <= steps.size(); moment++) {
            Step step = steps.get(moment - 1);
            for (Feed feed : streams) {
                play(step, moment, feed, events.get(feed));
            }
            if (step instanceof Step.Tick tick) {
                clocks.values().forEach(clock -> clock.tick(tick.now()));
            }
            liftIdleStreams();
            for (Feed feed : streams) {
                ModelWatermark clock = clocks.get(feed);
                watermarks.get(feed)[moment] = clock.hasEnded() ? History.PLUS_INFINITY : clock.value();
            }
        }
        watermarks.forEach((feed, track) ->
                histories.put(feed, new History(events.get(feed), Map.of(Column.T, track, Column.U, track))));
    }

    History of(Feed stream) {
        return histories.get(stream);
    }

    List<Fact> malformed(Feed stream) {
        return malformed.computeIfAbsent(stream, feed -> new ArrayList<>());
    }

    private void play(Step step, int moment, Feed feed, List<Fact> events) {
        ModelWatermark clock = clocks.get(feed);
        List<String> sources = feed.options().sources();
        if (step instanceof Step.Commit commit && sources.contains(commit.source())) {
            clock.heard(commit.source());
            Input event = commit.events().get(0);
            boolean behind = event.time() != null && event.time() < clock.value();
            boolean timeless = event.time() == null && !Expressions.eventTime().equals(event.bad());
            Fact fact = new Fact(moment, feed.valuesOf(event), event.line(), timeless, behind);
            if (event.malformed()) {
                malformed(feed).add(fact);
                return;
            }
            events.add(fact);
            if (event.time() != null) {
                clock.saw(commit.source(), event.time());
            }
        } else if (step instanceof Step.Watermark explicit && sources.contains(explicit.source())) {
            clock.heard(explicit.source());
            clock.raise(explicit.source(), explicit.time());
        } else if (step instanceof Step.End end && sources.contains(end.source())) {
            clock.end(end.source());
        }
    }

    /** If no stream is active, the idle ones go to the greatest watermark, as the idle sources of one stream do. */
    private void liftIdleStreams() {
        List<ModelWatermark> open =
                clocks.values().stream().filter(clock -> !clock.hasEnded()).toList();
        long floor = open.stream()
                .filter(clock -> !clock.allAreIdle())
                .mapToLong(ModelWatermark::value)
                .min()
                .orElse(clocks.values().stream()
                        .mapToLong(ModelWatermark::value)
                        .max()
                        .orElseThrow());
        open.stream().filter(ModelWatermark::allAreIdle).forEach(idle -> idle.lift(floor));
    }
}
