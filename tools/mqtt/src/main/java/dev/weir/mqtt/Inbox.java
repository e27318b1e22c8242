package dev.weir.mqtt;

import dev.weir.Source;
import dev.weir.formats.read.InputException;
import dev.weir.formats.read.Message;
import dev.weir.formats.read.MessageParser;
import java.util.UUID;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.MqttCallback;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.jspecify.annotations.Nullable;

/** Journals the messages of a session. The client acknowledges one when its call has returned, and hangs up if that throws. */
final class Inbox implements MqttCallback {
    /** The end of a source's context holds the name by which the broker knows its session. */
    private static final String MARK = "&mqtt=";

    /** With its prefix, the longest that every broker must take. */
    private static final int ID_CHARS = 19;

    final String clientId;

    private final Source source;
    private final MessageParser parser;
    private final Runnable onLoss;

    private volatile boolean skipsRetained;
    private volatile @Nullable RuntimeException failure;

    Inbox(Source source, MessageParser parser, Runnable onLoss) {
        this.source = source;
        this.parser = parser;
        this.onLoss = onLoss;
        String context = source.context();
        if (context.contains(MARK)) {
            clientId = context.substring(context.lastIndexOf(MARK) + MARK.length());
        } else {
            clientId = "weir" + UUID.randomUUID().toString().replace("-", "").substring(0, ID_CHARS);
            source.context(MARK + clientId);
        }
    }

    /** Returns whether the broker has lost a session that messages have come through. */
    boolean beginConnection(boolean hasSession) {
        boolean hasRead = !source.context().startsWith(MARK);
        skipsRetained = hasSession && hasRead;
        return hasRead && !hasSession;
    }

    @Override
    public void messageArrived(String topic, MqttMessage message) {
        // Each subscription brings the retained messages again, and the session has had them.
        if (message.isRetained() && skipsRetained) {
            return;
        }
        try {
            journal(topic, message.getPayload());
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    private void journal(String topic, byte[] payload) {
        Message message;
        try {
            message = parser.published(topic, payload);
        } catch (InputException tooMany) {
            source.event().malformed(topic + ": " + tooMany.getMessage()).add();
            source.commit();
            return;
        }
        String context = message.context() + MARK + clientId;
        if (!source.context().equals(context)) {
            source.context(context);
        }
        source.commitWhole(message.events(), null);
    }

    /** If a message could not be journaled. */
    void throwFailure() {
        RuntimeException thrown = failure;
        if (thrown != null) {
            throw thrown;
        }
    }

    @Override
    public void connectionLost(Throwable cause) {
        onLoss.run();
    }

    @Override
    public void deliveryComplete(IMqttDeliveryToken token) {}
}
