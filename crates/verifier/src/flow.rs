//! The state of the analysis, and what both drivers do alike: start a method, and visit an instruction.

use std::collections::{BTreeMap, BTreeSet};

use classfile::{Attributes, Bci, ClassFile, Code, ConstantIndex, Instruction, Member, Table};

use crate::constants::{Constants, Reference};
use crate::coverage::{Coverage, Stretch};
use crate::frame::{Frame, LoneOperand, Saved};
use crate::hierarchy::Classes;
use crate::report::{Result, VerifyError, fault};
use crate::subroutine::Calls;
use crate::subtyping::Subtyping;
use crate::types::{Names, Type};

/// The steps that any class may take, and how many more for each of its bytes. A step is about one comparison of
/// two slots; real classes take fewer than ten for a byte.
const BASE_STEPS: isize = 1 << 28;
const STEPS_PER_BYTE: isize = 256;

/// How frames are reconciled where paths meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Driver {
    Checking,
    Inference,
}

/// What is at an offset in the code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Operand,
    Instruction,
    /// An instruction at which inference keeps a frame.
    BlockStart,
}

/// The analysis of a class. Its buffers serve one method after another.
pub(crate) struct Flow<'a> {
    pub class: &'a ClassFile<'a>,
    pub this_type: Type,
    pub super_type: Option<Type>,
    pub types: Subtyping<'a>,
    pub constants: Constants<'a>,
    pub driver: Driver,
    /// Whether to fill `recorded`.
    pub is_recording: bool,

    pub code: Code<'a>,
    pub return_type: Option<Type>,
    pub is_constructor: bool,
    pub marks: Vec<Mark>,
    coverage: Coverage,
    /// The target of each exception handler, and the stack that it starts with.
    pub handlers: Vec<(Bci, LoneOperand)>,
    /// By offset: the frames that are declared, or inferred so far.
    pub states: Vec<Option<Saved>>,
    /// By offset: the frame before each instruction.
    pub recorded: Vec<Option<Saved>>,
    /// The blocks that inference has to visit again.
    pub pending: BTreeSet<Bci>,
    /// By subroutine.
    pub calls: BTreeMap<Bci, Calls>,

    pub frame: Frame,
    pub bci: Bci,
    /// The depth of the stack before the current instruction, while that is being applied.
    pub depth_before: Option<usize>,
    stretch: Stretch,
}

impl<'a> Flow<'a> {
    pub fn new(class: &'a ClassFile<'a>, classes: Option<&'a mut dyn Classes>, driver: Driver) -> Result<Self> {
        let mut names = Names::with_capacity(if classes.is_some() { class.pool.count() / 8 } else { 0 });
        let mut constants = Constants::new(&class.pool);
        let mut frame = Frame::default();
        frame.steps_left = BASE_STEPS + STEPS_PER_BYTE * class.bytes.len() as isize;
        let (handlers, attributes) = (Table::default(), Attributes::default());
        Ok(Self {
            class,
            this_type: constants.class(&mut names, class.this_class)?,
            super_type: class.super_class.non_zero().map(|index| constants.class(&mut names, index)).transpose()?,
            types: Subtyping::new(names, classes),
            constants,
            driver,
            is_recording: false,
            code: Code { max_stack: 0, max_locals: 0, bytecode: &[], offset: 0, handlers, attributes },
            return_type: None,
            is_constructor: false,
            marks: Vec::new(),
            coverage: Coverage::default(),
            handlers: Vec::new(),
            states: Vec::new(),
            recorded: Vec::new(),
            pending: BTreeSet::new(),
            calls: BTreeMap::new(),
            frame,
            bci: Bci(0),
            depth_before: None,
            stretch: Stretch::default(),
        })
    }

    /// Whether types are checked, and not only followed.
    #[inline]
    pub fn is_verifying(&self) -> bool {
        self.types.classes.is_some()
    }

    pub fn class_type(&mut self, index: ConstantIndex) -> Result<Type> {
        self.constants.class(&mut self.types.names, index)
    }

    #[inline]
    pub fn reference(&mut self, index: ConstantIndex) -> Result<Reference<'a>> {
        self.constants.reference(&mut self.types.names, index)
    }

    pub fn describe(&self, it: Type) -> String {
        self.types.names.describe(it)
    }

    /// Analyses a method. One without a body passes.
    pub fn analyse(&mut self, method: &Member<'a>) -> std::result::Result<(), VerifyError> {
        self.recorded.clear();
        (self.code.bytecode, self.depth_before) = (&[], None);
        self.analyse_body(method).map_err(|fault| self.report(method, fault))
    }

    fn analyse_body(&mut self, method: &Member<'a>) -> Result<()> {
        let Some(parameter_slots) = self.begin(method)? else { return Ok(()) };
        match self.driver {
            Driver::Checking => self.check_types(parameter_slots),
            Driver::Inference => self.infer_types(),
        }
    }

    /// Turns to a method, and gives the slots of its parameters. `None` if it has no body.
    pub(crate) fn begin(&mut self, method: &Member<'a>) -> Result<Option<usize>> {
        let Some(code) = method.code(&self.class.pool)? else { return Ok(None) };
        (self.code, self.bci, self.stretch) = (code, Bci(0), Stretch::default());
        let parameter_slots = self.enter(method)?;
        self.check_layout()?;
        self.coverage.reset(&code)?;
        self.states.clear();
        self.states.resize(code.bytecode.len(), None);
        Ok(Some(parameter_slots))
    }

    /// Makes the frame with which the method starts, and gives the number of locals in use.
    fn enter(&mut self, method: &Member) -> Result<usize> {
        let signature = self.constants.signature(&mut self.types.names, method.descriptor)?;
        self.return_type = signature.result;
        let name = self.class.pool.utf8(method.name)?;
        self.is_constructor = name == b"<init>";
        self.frame.reset(self.code.max_locals, self.code.max_stack);
        // Before version 51 a class initialiser is static whatever its flags say.
        let has_receiver = !method.flags.is_static() && name != b"<clinit>";
        self.frame.this_uninitialized = has_receiver && self.is_constructor && self.this_type != Type::OBJECT;
        let this = if self.frame.this_uninitialized { Type::UNINITIALIZED_THIS } else { self.this_type };
        let parameters = &self.constants.parameters[signature.parameters()];
        let slots = usize::from(has_receiver) + parameters.len();
        if slots > self.code.max_locals.into() {
            return Err(fault!("the parameters need {slots} locals, but max_locals is {}", self.code.max_locals));
        }
        for (slot, &parameter) in has_receiver.then_some(&this).into_iter().chain(parameters).enumerate() {
            self.frame.set_local(slot, parameter);
        }
        Ok(slots)
    }

    /// Applies an instruction to the frame, and follows its exceptions. The driver follows its jumps.
    #[inline(always)]
    pub fn visit(&mut self, bci: Bci, instruction: Instruction) -> Result<()> {
        (self.bci, self.depth_before) = (bci, Some(self.frame.depth));
        if self.is_recording {
            self.recorded.resize(self.code.bytecode.len(), None);
            self.recorded[bci.index()] = Some(self.frame.save());
            self.frame.spend(0)?;
        }
        if !self.handlers.is_empty() && (self.frame.changed || !self.stretch.code.contains(&bci)) {
            self.follow_exceptions()?;
        }
        self.execute(instruction)?;
        self.depth_before = None;
        Ok(())
    }

    /// Passes the frame to each handler that protects the current instruction.
    pub fn follow_exceptions(&mut self) -> Result<()> {
        if !self.stretch.code.contains(&self.bci) {
            self.stretch = self.coverage.stretch_at(self.bci);
        }
        for pair in self.stretch.handlers.clone() {
            let (target, exception) = self.handlers[self.coverage.handler(pair)];
            if self.code.max_stack == 0 {
                return Err(fault!("the handler at {target} receives an exception, but max_stack is 0"));
            }
            let arriving = self.frame.save().with_stack(exception);
            match self.driver {
                Driver::Checking => self.match_declared(arriving, target, "the exception handler")?,
                Driver::Inference => self.merge_into(arriving, target)?,
            }
        }
        self.frame.changed = false;
        Ok(())
    }
}
