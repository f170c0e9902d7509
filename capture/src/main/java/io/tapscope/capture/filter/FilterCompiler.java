package io.tapscope.capture.filter;

import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import io.tapscope.registry.memory.Memory;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.stream.Stream;

/** Turns classic BPF into JVM bytecode, which has the jumps that Java source lacks. */
final class FilterCompiler {
    private static final ClassDesc MEMORY = ClassDesc.of(Memory.class.getName());
    private static final MethodTypeDesc OF_TWO_INTS = MethodTypeDesc.of(CD_int, CD_int, CD_int);
    private static final int SCRATCH_WORDS = 16;

    // The method's variables.
    private static final int FRAME = 1;
    private static final int CAPTURED = 3;
    private static final int WIRE = 4;
    private static final int A = 5;
    private static final int X = 6;
    private static final int OFFSET = 7;
    private static final int SCRATCH = 9;

    private final CodeBuilder code;
    private final List<Label> places;
    private final Label reject;
    private final Label cut;

    private FilterCompiler(CodeBuilder code, int instructions) {
        this.code = code;
        places = Stream.generate(code::newLabel).limit(instructions).toList();
        reject = code.newLabel();
        cut = code.newLabel();
    }

    static FrameTest compile(List<Instruction> program) {
        ClassDesc name = ClassDesc.of(FilterCompiler.class.getPackageName(), "CompiledFilter");
        byte[] bytes = ClassFile.of()
                .build(
                        name,
                        type -> type.withInterfaceSymbols(ClassDesc.of(FrameTest.class.getName()))
                                .withMethodBody(
                                        INIT_NAME,
                                        MTD_void,
                                        ClassFile.ACC_PUBLIC,
                                        code -> code.aload(0)
                                                .invokespecial(CD_Object, INIT_NAME, MTD_void)
                                                .return_())
                                .withMethodBody(
                                        "test",
                                        MethodTypeDesc.of(CD_int, CD_long, CD_int, CD_int),
                                        ClassFile.ACC_PUBLIC,
                                        code -> new FilterCompiler(code, program.size()).write(program)));
        try {
            return (FrameTest) MethodHandles.lookup()
                    .defineHiddenClass(bytes, true)
                    .lookupClass()
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot load a compiled filter", failure);
        }
    }

    private void write(List<Instruction> program) {
        for (int variable = A; variable < SCRATCH + SCRATCH_WORDS; variable++) {
            code.iconst_0().istore(variable);
        }
        for (int i = 0; i < program.size(); i++) {
            Instruction instruction = program.get(i);
            code.labelBinding(places.get(i));
            switch (instruction.code() & 7) {
                case 0 -> load(instruction).istore(A);
                case 1 -> load(instruction).istore(X);
                case 2 -> code.iload(A).istore(SCRATCH + instruction.constant());
                case 3 -> code.iload(X).istore(SCRATCH + instruction.constant());
                case 4 -> arithmetic(instruction).istore(A);
                case 5 -> jump(instruction, i + 1);
                case 6 -> leave(instruction);
                default -> code.iload(instruction.code() == 7 ? A : X).istore(instruction.code() == 7 ? X : A);
            }
        }
        code.labelBinding(reject).loadConstant(FrameTest.REJECT).ireturn();
        code.labelBinding(cut).loadConstant(FrameTest.CUT).ireturn();
    }

    private CodeBuilder load(Instruction instruction) {
        int bytes = 4 >> (instruction.code() >> 3 & 3);
        return switch (instruction.code() >> 5) {
            case 0 -> code.loadConstant(instruction.constant());
            case 1 -> read(instruction.constant(), false, bytes);
            case 2 -> read(instruction.constant(), true, bytes);
            case 3 -> code.iload(SCRATCH + instruction.constant());
            case 4 -> code.iload(WIRE);
            default ->
                read(instruction.constant(), false, 1)
                        .loadConstant(15)
                        .iand()
                        .iconst_2()
                        .ishl();
        };
    }

    private CodeBuilder read(int offset, boolean indexed, int bytes) {
        code.loadConstant(Integer.toUnsignedLong(offset));
        if (indexed) {
            code.iload(X)
                    .invokestatic(CD_Integer, "toUnsignedLong", MethodTypeDesc.of(CD_long, CD_int))
                    .ladd();
        }
        code.lstore(OFFSET)
                .lload(OFFSET)
                .iload(CAPTURED)
                .loadConstant(bytes)
                .isub()
                .i2l()
                .lcmp()
                .ifgt(cut);
        code.lload(FRAME)
                .lload(OFFSET)
                .ladd()
                .invokestatic(
                        MEMORY, "u" + bytes * Byte.SIZE, MethodTypeDesc.of(bytes == 4 ? CD_long : CD_int, CD_long));
        return bytes == 4 ? code.l2i() : code;
    }

    private CodeBuilder arithmetic(Instruction instruction) {
        int operation = instruction.code() >> 4;
        if (operation == 8) {
            return code.iload(A).ineg();
        }
        if (operation == 3 || operation == 9) {
            operand(instruction).ifeq(reject);
        }
        code.iload(A);
        operand(instruction);
        return switch (operation) {
            case 0 -> code.iadd();
            case 1 -> code.isub();
            case 2 -> code.imul();
            case 3 -> code.invokestatic(CD_Integer, "divideUnsigned", OF_TWO_INTS);
            case 4 -> code.ior();
            case 5 -> code.iand();
            case 6 -> shifted(code.ishl(), instruction);
            case 7 -> shifted(code.iushr(), instruction);
            case 9 -> code.invokestatic(CD_Integer, "remainderUnsigned", OF_TWO_INTS);
            default -> code.ixor();
        };
    }

    /** In libpcap a shift by 32 or more gives 0, and in Java it wraps. */
    private CodeBuilder shifted(CodeBuilder result, Instruction instruction) {
        operand(instruction)
                .iconst_5()
                .iushr()
                .iconst_1()
                .isub()
                .loadConstant(31)
                .ishr();
        return result.iand();
    }

    private void jump(Instruction instruction, int next) {
        int operation = instruction.code() >> 4;
        if (operation == 0) {
            code.goto_(places.get(next + instruction.constant()));
            return;
        }
        code.iload(A);
        operand(instruction);
        Label taken = places.get(next + instruction.ifTrue());
        switch (operation) {
            case 1 -> code.if_icmpeq(taken);
            case 4 -> code.iand().ifne(taken);
            default ->
                code.invokestatic(CD_Integer, "compareUnsigned", OF_TWO_INTS)
                        .branch(operation == 2 ? Opcode.IFGT : Opcode.IFGE, taken);
        }
        code.goto_(places.get(next + instruction.ifFalse()));
    }

    private void leave(Instruction instruction) {
        (instruction.code() == Instruction.RETURN ? code.loadConstant(instruction.constant()) : code.iload(A))
                .ifeq(reject);
        code.loadConstant(FrameTest.ACCEPT).ireturn();
    }

    private CodeBuilder operand(Instruction instruction) {
        return (instruction.code() & 8) == 0 ? code.loadConstant(instruction.constant()) : code.iload(X);
    }
}
