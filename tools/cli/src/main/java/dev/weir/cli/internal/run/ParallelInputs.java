package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.Columns;
import dev.weir.formats.read.Inputs;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** Inputs that cannot take turns, such as several topics, each on a thread of its own. */
record ParallelInputs(List<Input> parts) implements Input {
    @Override
    public List<String> sourceNames() {
        return parts.stream().flatMap(part -> part.sourceNames().stream()).toList();
    }

    @Override
    public List<Columns> columns() {
        return parts.stream().flatMap(part -> part.columns().stream()).toList();
    }

    /** The first failure stops the others, and is thrown once they have all returned. */
    @Override
    public void feed(Weir weir, Binding binding) {
        AtomicReference<Throwable> first = new AtomicReference<>();
        CompletableFuture.allOf(parts.stream()
                        .map(part -> CompletableFuture.runAsync(
                                () -> feed(part, weir, binding, first), task -> new Thread(task, "weir-input").start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        if (first.get() instanceof RuntimeException failure) {
            throw failure;
        }
        if (first.get() instanceof Error failure) {
            throw failure;
        }
    }

    private void feed(Input part, Weir weir, Binding binding, AtomicReference<Throwable> first) {
        try {
            part.feed(weir, binding);
        } catch (RuntimeException | Error e) {
            first.compareAndSet(null, e);
            stop();
        }
    }

    @Override
    public void stop() {
        parts.forEach(Input::stop);
    }

    @Override
    public Inputs.Progress progress() {
        return new Inputs.Progress(0, -1);
    }

    @Override
    public List<String> missingFields() {
        return parts.get(0).missingFields().stream()
                .filter(field ->
                        parts.stream().allMatch(part -> part.missingFields().contains(field)))
                .toList();
    }

    @Override
    public boolean isAtRest() {
        return parts.stream().allMatch(Input::isAtRest);
    }

    @Override
    public boolean isEndless() {
        return parts.stream().anyMatch(Input::isEndless);
    }

    @Override
    public void close() {
        parts.forEach(Input::close);
    }
}
