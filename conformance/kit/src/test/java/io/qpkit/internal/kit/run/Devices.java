package io.qpkit.internal.kit.run;

import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.ScenarioFile;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceUnavailableException;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.VerbsException;
import java.util.List;
import java.util.function.Function;

/** The engine with one habit changed, and a way to run steps on it. */
final class Devices {
    static final RuleBook RULES = RuleBook.standard();

    private Devices() {}

    /** Each completion is replaced by those that the function gives. */
    static Device changing(Device device, Function<Completion, List<Completion>> change) {
        return new ForwardingDevice(device) {
            @Override
            public List<Completion> pollCq(Cq cq, int most) throws VerbsException {
                List<Completion> batch = super.pollCq(cq, most);
                List<Completion> changed = Seq.flatMap(batch, change);
                return changed.isEmpty() && !batch.isEmpty() ? pollCq(cq, most) : changed;
            }
        };
    }

    static Completion withByteLen(Completion wc, int length) {
        return new Completion(
                wc.wrId(), wc.status(), wc.qpNum(), wc.opcode(), length, wc.flags(), wc.immData(), wc.srcQp());
    }

    static CaseResult run(DeviceSource device, String yaml) throws DeviceUnavailableException {
        return run(device, RunSettings.standard(), yaml);
    }

    static CaseResult run(DeviceSource device, RunSettings settings, String yaml) throws DeviceUnavailableException {
        try (Runner runner = Runner.open(RULES, device, settings)) {
            return runner.run(new Case("test", ScenarioFile.parse("test", "version: 1\n" + yaml)));
        }
    }

    static List<String> rules(CaseResult result) {
        return Seq.map(result.findings(), finding -> finding.rule().id());
    }
}
