package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.Columns;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.Inputs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Files, directories, standard input and {@code rate:N}. */
record FileInput(Inputs inputs, List<String> names, InputOptions.Mode mode) implements Input {
    static final String STANDARD_INPUT = "-";
    static final String RATE = "rate:";

    /** The file behind an input's name, which need not exist. */
    static Path path(String name) {
        return Path.of(name.equals(STANDARD_INPUT) ? "/dev/stdin" : name);
    }

    @Override
    public List<String> sourceNames() {
        return inputs.sourceNames();
    }

    @Override
    public List<Columns> columns() {
        return inputs.columns();
    }

    @Override
    public void feed(Weir weir, Binding binding) {
        inputs.feed(weir, binding);
    }

    @Override
    public void stop() {
        inputs.stop();
    }

    @Override
    public Inputs.Progress progress() {
        return inputs.progress();
    }

    @Override
    public List<String> missingFields() {
        return inputs.missingFields();
    }

    @Override
    public boolean isAtRest() {
        return mode == InputOptions.Mode.TO_END
                && names.stream()
                        .map(FileInput::path)
                        .allMatch(path -> Files.isRegularFile(path) || Files.isDirectory(path));
    }

    @Override
    public boolean isEndless() {
        return mode == InputOptions.Mode.FOLLOW || names.stream().anyMatch(name -> name.startsWith(RATE));
    }

    @Override
    public void close() {
        inputs.close();
    }
}
