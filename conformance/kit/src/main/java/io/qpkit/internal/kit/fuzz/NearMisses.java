package io.qpkit.internal.kit.fuzz;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.rules.RangeRule;
import io.qpkit.rules.Cell;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Modifies that are one attribute or one value away from legal ones. */
record NearMisses(RuleBook rules, DeviceInfo device, Cast cast, Steering steering) {
    private static final int MOST_REFUSALS = 12;
    private static final int FLOW_LABELS = 1 << 20;
    private static final List<QpField> TELLTALES =
            List.of(QpField.QP_ACCESS_FLAGS, QpField.QKEY, QpField.TIMEOUT, QpField.MIN_RNR_TIMER, QpField.RNR_RETRY);

    /** A refusal leaves the QP where it was, so one set-up serves for many. The last modify has a legal mask. */
    void aimAt(Role role, Dice dice) {
        List<Cell> wanted = steering.cells().stream()
                .filter(cell -> cell.type() == role.type())
                .toList();
        Cell cell = wanted.isEmpty() || dice.oneIn(4)
                ? cell(
                        role.type(),
                        dice.oneIn(3) ? dice.of(QpState.INIT, QpState.RTR) : dice.of(QpState.values()),
                        dice)
                : dice.among(wanted);
        if ((cell.from() == QpState.SQE && role.type() == QpType.RC) || needsAbsentSqd(cell)) {
            return;
        }
        // The peer's retries would meet this QP at another PSN.
        if (role.used) {
            cast.add(role.peer.to(Verb.MODIFY, dice.of(QpState.ERR, QpState.RESET)), Step.of(Verb.SETTLE));
            cast.add(role.to(Verb.MODIFY, QpState.RESET), Step.of(Verb.SETTLE));
        }
        cast.add(role.to(Verb.BRING, cell.from()));
        if (cell.from() != QpState.RESET && dice.oneIn(2)) {
            cast.add(role.receive());
        }
        for (int left = dice.below(MOST_REFUSALS); left > 0; left--) {
            refusal(role, dice.oneIn(2) ? cell : cell(role.type(), cell.from(), dice), dice);
        }
        AttrMask mask = legalMask(cell, dice);
        cast.add(
                role.step(Verb.QUERY),
                withValues(role.to(Verb.MODIFY, cell.to()), role, mask, dice),
                role.step(Verb.QUERY));
        if (dice.oneIn(3)) {
            cast.add(role.to(Verb.MODIFY, QpState.ERR), role.pollReceives());
        }
        role.used = true;
        role.peer.used = true;
        role.decline(Role.Health.OUT_OF_STEP);
    }

    private void refusal(Role role, Cell cell, Dice dice) {
        // A driver that lacks a check takes the call for one that leads to the same state.
        Cell model = cell.valid()
                ? cell
                : dice.among(rules.transitions().cells().stream()
                        .filter(other -> other.type() == cell.type()
                                && other.to() == cell.to()
                                && (other.valid() || other.equals(cell)))
                        .toList());
        AttrMask mask = dice.oneIn(2) ? model.minimal() : legalMask(model, dice);
        if (cell.valid()) {
            mask = !cell.required().isEmpty() && dice.oneIn(2)
                    ? mask.without(dice.among(cell.required().attrs()))
                    : mask.with(stranger(cell, dice));
        }
        boolean disputed = cell.from() == QpState.RESET && cell.to() == QpState.ERR;
        if (!disputed
                && !needsAbsentSqd(cell)
                && !rules.transitions().isOk(cell.type(), cell.from(), cell.to(), mask.bits())) {
            cast.add(withTelltales(role.to(Verb.MODIFY, cell.to()).with(Keys.MASK, mask), role, mask));
        }
    }

    /** An attribute that the cell forbids; half the time, one that it allows another type of QP. */
    private Attr stranger(Cell cell, Dice dice) {
        List<Attr> foreign = rules.transitions()
                .cell(dice.of(QpType.RC, QpType.UD), cell.from(), cell.to())
                .maximal()
                .without(cell.maximal())
                .attrs();
        return dice.among(
                foreign.isEmpty() || dice.oneIn(2)
                        ? AttrMask.ALL.without(cell.maximal()).attrs()
                        : foreign);
    }

    private static AttrMask legalMask(Cell cell, Dice dice) {
        return cell.minimal()
                .with(new AttrMask(cell.optional().bits() & dice.below(1 << 21)))
                .without(Attr.PATH_MIG_STATE);
    }

    private boolean needsAbsentSqd(Cell cell) {
        return !device.has(Feature.SQD) && (cell.from() == QpState.SQD || cell.to() == QpState.SQD);
    }

    /** Valid cells are fewer, and have more to get wrong. */
    private Cell cell(QpType type, QpState from, Dice dice) {
        List<Cell> row = Arrays.stream(QpState.values())
                .map(to -> rules.transitions().cell(type, from, to))
                .toList();
        List<Cell> rich = row.stream()
                .filter(cell -> !cell.maximal().equals(AttrMask.of(Attr.STATE)))
                .toList();
        return dice.among(rich.isEmpty() || dice.oneIn(3) ? row : rich);
    }

    /** Values from all over their ranges, and perhaps one past an end. */
    private Step withValues(Step bare, Role role, AttrMask mask, Dice dice) {
        Step modify = bare.with(Keys.MASK, mask);
        List<UnaryOperator<Step>> oversteps = new ArrayList<>();
        for (RangeRule range : rules.ranges()) {
            for (QpField field : range.fields()) {
                if (mask.has(field.selectedBy())) {
                    modify = isFree(range) && dice.oneIn(2) ? modify.with(field, within(range, dice)) : modify;
                    Stream.of(range.min().plus(-1), range.max().plus(1))
                            .filter(value -> value.on(device) >= 0 && value.on(device) <= field.largest())
                            .forEach(value -> oversteps.add(step -> step.with(Keys.of(field), value)));
                }
            }
        }
        if (mask.has(Attr.AV)) {
            modify = dice.maybe(2, modify, Keys.FLOW_LABEL, dice.below(FLOW_LABELS));
            oversteps.add(step -> astray(step, dice));
        }
        return withTelltales(
                oversteps.isEmpty() || dice.oneIn(2)
                        ? modify
                        : dice.among(oversteps).apply(modify),
                role,
                mask);
    }

    /** The step with an address vector that has one thing wrong. */
    static Step astray(Step step, Dice dice) {
        return dice.of(
                step.with(Keys.IS_GLOBAL, false),
                step.with(Keys.SGID_INDEX, Optional.empty()),
                step.with(Keys.AV_PORT, 0));
    }

    /** Another port or P_Key may be down or empty. */
    private static boolean isFree(RangeRule range) {
        return range.max().limit() != Limit.PHYS_PORT_CNT && range.max().limit() != Limit.PKEY_TBL_LEN;
    }

    private long within(RangeRule range, Dice dice) {
        long min = range.min().on(device);
        long max = Math.max(min, range.max().on(device));
        return dice.of(min, max, min + dice.below((int) (max - min + 1)));
    }

    /** Values that differ from those of the set-up, so that a query shows whether they were taken. */
    private static Step withTelltales(Step bare, Role role, AttrMask mask) {
        Step modify = bare;
        for (QpField field : TELLTALES) {
            if (mask.has(field.selectedBy()) && !modify.has(Keys.of(field))) {
                modify = modify.with(field, role.unusual(field));
            }
        }
        return modify;
    }
}
