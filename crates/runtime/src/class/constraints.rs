//! Loading constraints (JVMS §5.3.4): loaders whose classes exchange a type must agree on what its name means.

use classfile::{FieldType, MethodDescriptor};
use parking_lot::Mutex;

use crate::failure::exceptions;
use crate::{Class, Failure, Loader, Map, dotted};

/// For each name, the groups of loaders that must load the same class under it.
#[derive(Default)]
pub(crate) struct Constraints(Mutex<Map<Box<[u8]>, Groups>>);

#[derive(Default)]
struct Groups {
    /// The position in `groups` of each loader's group.
    of: Map<&'static Loader, usize>,
    groups: Vec<Group>,
}

#[derive(Default)]
struct Group {
    loaders: Vec<&'static Loader>,
    /// The class that they agree on, once one of them has loaded it.
    class: Option<&'static Class>,
}

impl Groups {
    fn position_of(&mut self, loader: &'static Loader, name: &[u8]) -> usize {
        *self.of.entry(loader).or_insert_with(|| {
            self.groups.push(Group { loaders: vec![loader], class: loader.find_loaded(name) });
            self.groups.len() - 1
        })
    }

    /// The smaller group moves into the larger, so that no loader moves often.
    fn merge(&mut self, mut positions: [usize; 2]) {
        positions.sort_by_key(|&position| self.groups[position].loaders.len());
        let [smaller, larger] = positions;
        let Group { loaders, class } = std::mem::take(&mut self.groups[smaller]);
        self.of.extend(loaders.iter().map(|&loader| (loader, larger)));
        self.groups[larger].loaders.extend(loaders);
        self.groups[larger].class = self.groups[larger].class.or(class);
    }

    fn forget_dead_loaders(&mut self, name: &[u8]) {
        self.groups.retain_mut(|group| {
            group.loaders.retain(|loader| !loader.is_dead());
            group.class = group.loaders.iter().find_map(|loader| loader.find_loaded(name));
            group.loaders.len() > 1
        });
        self.of.clear();
        for (position, group) in self.groups.iter().enumerate() {
            self.of.extend(group.loaders.iter().map(|&loader| (loader, position)));
        }
    }
}

impl Constraints {
    /// Requires two loaders to agree on each class that a field or method descriptor names.
    pub(crate) fn impose(
        &self,
        descriptor: &[u8],
        one: &'static Loader,
        other: &'static Loader,
    ) -> Result<(), Failure> {
        if one == other {
            return Ok(());
        }
        let method = MethodDescriptor::parse(descriptor);
        let types = method.iter().flat_map(|method| method.parameters().chain(method.return_type()));
        let names = types.chain(FieldType::parse(descriptor)).filter_map(|named| named.innermost().class_name());
        // Only the JDK defines classes in `java.*`, and each of them once.
        names.filter(|name| !name.starts_with(b"java/")).try_for_each(|name| self.join(name, one, other))
    }

    fn join(&self, name: &[u8], one: &'static Loader, other: &'static Loader) -> Result<(), Failure> {
        let mut all = self.0.lock();
        let (first, second) = (one.find_loaded(name), other.find_loaded(name));
        if first.is_some() && first == second {
            return Ok(());
        }
        let named = all.entry(name.into()).or_default();
        let [left, right] = [one, other].map(|loader| named.position_of(loader, name));
        if left == right {
            return Ok(());
        }
        if named.groups[left].class.zip(named.groups[right].class).is_some_and(|(left, right)| left != right) {
            let message = format!(
                "loader constraint violation: the class loaders {} and {} have different Class objects for the type {}",
                one.name,
                other.name,
                dotted(name)
            );
            return Err(Failure::new(exceptions::LINKAGE, message));
        }
        named.merge([left, right]);
        Ok(())
    }

    /// Runs `record`, which gives the class that `loader` then has under the name, unless a constraint forbids `loader` to load `class`.
    pub(crate) fn check_loading(
        &self,
        loader: &'static Loader,
        class: &Class,
        record: impl FnOnce() -> &'static Class,
    ) -> Result<&'static Class, Failure> {
        let mut all = self.0.lock();
        let group = all.get_mut(class.name).and_then(|named| Some(&mut named.groups[*named.of.get(&loader)?]));
        let Some(group) = group else { return Ok(record()) };
        match group.class {
            Some(other) if other != class && loader.find_loaded(class.name).is_none() => {
                let message = format!(
                    "loader constraint violation: loader {} wants to load {kind} {class}. \
                     A different {kind} with the same name was previously loaded by {}.",
                    loader.name,
                    other.loader.name,
                    kind = class.kind_name(),
                );
                Err(Failure::new(exceptions::LINKAGE, message))
            }
            _ => Ok(group.class.insert(record())),
        }
    }

    pub(crate) fn forget_dead_loaders(&self) {
        self.0.lock().retain(|name, named| {
            named.forget_dead_loaders(name);
            !named.groups.is_empty()
        });
    }
}
