package io.qpkit.internal.agent;

import io.qpkit.ibverbs.internal.Call;
import io.qpkit.ibverbs.internal.Transport;
import io.qpkit.ibverbs.internal.Words;
import io.qpkit.internal.host.RemoteCalls;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Makes a device's calls through one running agent. */
final class Agent implements Transport, RemoteCalls {
    /** Stops a racing call when it has shown what it would send. */
    private static final class Held extends RuntimeException {
        private final Call call;
        private final long[] words;

        Held(Call call, long[] words) {
            super(null, null, false, false);
            this.call = call;
            this.words = words;
        }
    }

    private static final long PAUSE_NS = 200_000;

    private final Connection connection;
    private final RemoteMemory memory;
    private final ObjectCounts objects;
    private final Deque<Connection.Answer> raced = new ArrayDeque<>();
    private boolean holding;
    private int looks;

    Agent(Connection connection, ObjectCounts objects) {
        this.connection = connection;
        this.memory = new RemoteMemory(connection);
        this.objects = objects;
    }

    @Override
    public int call(Call call, Words words) {
        if (holding) {
            throw new Held(call, words.toArray());
        }
        looks++;
        Connection.Answer answer = raced.isEmpty() ? connection.ask(call, words.toArray()) : raced.remove();
        words.answer(answer.words());
        return answer.status();
    }

    @Override
    public long addressOf(ByteBuffer buffer) {
        return memory.addressOf(buffer);
    }

    @Override
    public void pause(long mostNs) {
        sleep(Math.max(0, Math.min(PAUSE_NS, mostNs)));
    }

    @Override
    public void opened(String name, long context) {
        objects.opened(connection, name, context);
    }

    @Override
    public void closing(String name, long context, boolean empty) {
        objects.closing(connection, name, context, empty);
    }

    @Override
    public void releaseMemory() {
        memory.release();
    }

    @Override
    public void writeMemory(ByteBuffer buffer, int offset, int length) {
        memory.write(buffer, offset, length);
    }

    @Override
    public void readMemory(List<ByteBuffer> buffers) {
        looks += memory.read(buffers);
    }

    @Override
    public void beginLook() {
        looks = 0;
    }

    @Override
    public void awaitChange(long mostNs) {
        connection.send(Call.WAIT, mostNs, looks);
        connection.receive(mostNs);
    }

    @Override
    public void sleep(long ns) {
        connection.send(Call.SLEEP, ns);
        connection.receive(ns);
    }

    @Override
    public <T> List<List<T>> race(List<Lane<T>> lanes) {
        List<Held> requests = new ArrayList<>();
        LongStream.Builder shape = LongStream.builder();
        for (Lane<T> lane : lanes) {
            int before = requests.size();
            lane.calls().forEach(call -> hold(call).ifPresent(requests::add));
            shape.add(requests.size() - before).add(lane.spins());
        }
        connection.sendUnanswered(Call.RACE, shape.build().toArray());
        requests.forEach(request -> connection.send(request.call, request.words));
        try {
            requests.forEach(request -> raced.add(connection.receive(0)));
            return lanes.stream()
                    .map(lane -> lane.calls().stream().map(Supplier::get).toList())
                    .toList();
        } finally {
            raced.clear();
        }
    }

    private Optional<Held> hold(Supplier<?> call) {
        holding = true;
        try {
            Object unused = call.get();
            return Optional.empty();
        } catch (Held request) {
            return Optional.of(request);
        } finally {
            holding = false;
        }
    }
}
