//! Loading constraints (JVMS §5.3.4): loaders whose classes exchange a type must agree on what its name means.

use classfile::{FieldType, MethodDescriptor};
use parking_lot::Mutex;

use crate::{Class, Failure, Loader, Map, dotted, exceptions};

/// For each name, the groups of loaders that must load the same class under it.
#[derive(Default)]
pub(crate) struct Constraints(Mutex<Map<Box<[u8]>, Vec<Group>>>);

type Group = Vec<&'static Loader>;

/// The class that a group agrees on, if any of its loaders has loaded it.
fn agreed(group: &[&'static Loader], name: &[u8]) -> Option<&'static Class> {
    group.iter().find_map(|loader| loader.find_loaded(name))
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
        let groups = all.entry(name.into()).or_default();
        let [left, right] = [one, other].map(|loader| {
            groups.iter().position(|group| group.contains(&loader)).unwrap_or_else(|| {
                groups.push(vec![loader]);
                groups.len() - 1
            })
        });
        if left == right {
            return Ok(());
        }
        if agreed(&groups[left], name).zip(agreed(&groups[right], name)).is_some_and(|(left, right)| left != right) {
            let message = format!(
                "loader constraint violation: the class loaders {} and {} have different Class objects for the type {}",
                one.name,
                other.name,
                dotted(name)
            );
            return Err(Failure::new(exceptions::LINKAGE, message));
        }
        let merged = groups.swap_remove(left.max(right));
        groups[left.min(right)].extend(merged);
        Ok(())
    }

    /// Runs `record`, unless a constraint forbids `loader` to load `class`.
    pub(crate) fn check_loading<T>(
        &self,
        loader: &'static Loader,
        class: &Class,
        record: impl FnOnce() -> T,
    ) -> Result<T, Failure> {
        let all = self.0.lock();
        let group = all.get(class.name).and_then(|groups| groups.iter().find(|group| group.contains(&loader)));
        match group.and_then(|group| agreed(group, class.name)) {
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
            _ => Ok(record()),
        }
    }

    pub(crate) fn forget_dead_loaders(&self) {
        self.0.lock().retain(|_, groups| {
            groups.iter_mut().for_each(|group| group.retain(|loader| !loader.is_dead()));
            groups.retain(|group| group.len() > 1);
            !groups.is_empty()
        });
    }
}
