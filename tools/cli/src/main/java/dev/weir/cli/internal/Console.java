package dev.weir.cli.internal;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.function.UnaryOperator;

/** The standard streams. Results go to {@link #out}; messages and progress, from any thread, to standard error. */
public final class Console {
    private static final String ERASE_LINE = "\r\u001b[K";

    private final InputStream in;
    private final OutputStream out;
    private final PrintStream err;
    private final boolean outIsTerminal;
    private final boolean errIsTerminal;
    private volatile UnaryOperator<String> advice = UnaryOperator.identity();
    private boolean showsStatus;
    private boolean inMidRow;

    public Console(InputStream in, OutputStream out, OutputStream err, boolean outIsTerminal, boolean errIsTerminal) {
        this.in = in;
        this.out = outIsTerminal && errIsTerminal ? new SharedScreen(out) : out;
        this.err = new PrintStream(err, true, StandardCharsets.UTF_8);
        this.outIsTerminal = outIsTerminal;
        this.errIsTerminal = errIsTerminal;
    }

    /** This process's streams. The launcher says which are terminals. */
    public static Console system() {
        return new Console(
                new FileInputStream(FileDescriptor.in),
                new StandardOutput(),
                new FileOutputStream(FileDescriptor.err),
                Boolean.getBoolean("weir.stdout.terminal"),
                Boolean.getBoolean("weir.stderr.terminal"));
    }

    public InputStream in() {
        return in;
    }

    /** Not buffered. */
    public OutputStream out() {
        return out;
    }

    public boolean outIsTerminal() {
        return outIsTerminal;
    }

    public boolean errIsTerminal() {
        return errIsTerminal;
    }

    /** Prints a message, which may quote data: its control characters are escaped. */
    public synchronized void say(String message) {
        clearStatus();
        err.println(Words.printable(withoutPasswords(message)));
    }

    /** Masks the passwords in URLs, since an error can quote a URL that was given in the wrong place. */
    private static String withoutPasswords(String message) {
        return message.contains("jdbc:") || message.contains("kafka:")
                ? message.replaceAll("(?i)(jdbc:\\S*?password=)[^\\s']+", "$1***")
                        .replaceAll("((?:jdbc:\\w+|kafka)://)[^\\s/]*@", "$1***@")
                : message;
    }

    public void warn(String message) {
        say("weir: warning: " + advice.apply(message));
    }

    public void error(String message) {
        say("weir: " + advice.apply(message));
    }

    /** Lets the command add what only it knows to each later warning and error. */
    public void completeAdviceWith(UnaryOperator<String> completion) {
        advice = completion;
    }

    /** Shows a line that the next status or message replaces. */
    public synchronized void status(String line) {
        if (!inMidRow) {
            err.print(ERASE_LINE + line);
            showsStatus = true;
        }
    }

    public synchronized void clearStatus() {
        if (showsStatus) {
            err.print(ERASE_LINE);
            showsStatus = false;
        }
    }

    public synchronized void stackTrace(Throwable failure) {
        clearStatus();
        failure.printStackTrace(err);
    }

    /** Results that go to the same screen as the status line. */
    private final class SharedScreen extends OutputStream {
        private final OutputStream screen;

        SharedScreen(OutputStream screen) {
            this.screen = screen;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            synchronized (Console.this) {
                if (length > 0) {
                    clearStatus();
                    screen.write(bytes, offset, length);
                    inMidRow = bytes[offset + length - 1] != '\n';
                }
            }
        }
    }
}
