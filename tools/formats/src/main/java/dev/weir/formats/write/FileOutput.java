package dev.weir.formats.write;

import java.io.IOException;

/** A regular file that is written from its start, or that goes on after what another sink has written. */
record FileOutput(LockedFile file, Turn turn) implements Output {
    @Override
    public boolean open() throws IOException {
        file.lockOrCreate();
        file.accept(turn == Turn.FIRST ? 0 : file.fileBytes());
        file.cutAfterContent();
        return turn.hasHeader();
    }

    @Override
    public void write(OutputBuffer bytes) throws IOException {
        file.append(bytes);
    }

    @Override
    public void flush() throws IOException {
        file.checkUnchanged();
    }

    @Override
    public void close() throws IOException {
        try (file) {
            file.checkAtClose();
        }
    }
}
