//! A test's input, from a file, a text or a generator.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use super::programs::Built;
use super::{Files, LIMITS, MakeError, Maker};
use crate::cache::Key;
use crate::judge::{GeneratorRun, Runner};
use crate::model::{GeneratorCall, InputOrigin, Recipe};

/// The digest of each file that a generator wrote, by its name. Its stdout has the empty name.
pub type Products = BTreeMap<String, String>;

impl Maker<'_> {
    /// The input, with the further files that its generator writes.
    pub fn input(&self, runner: &mut Runner, recipe: &Recipe) -> Result<Files, MakeError> {
        let mut files = match &recipe.input {
            InputOrigin::File(path) => Files::of_input(path.clone()),
            InputOrigin::Text(text) => Files::of_input(self.text_file(text)?),
            InputOrigin::Command(call) => {
                let (generator, key) = self.generator_key(call)?;
                let products = self.calls.get(key.name(), || {
                    self.cached_products(runner, &generator, call, &key)
                })?;
                self.pick(call, &products)?
            }
        };
        files.input = self.framed(recipe, files.input)?;
        Ok(files)
    }

    /// A call's generator, and a hash of all that decides what it writes.
    pub(super) fn generator_key(&self, call: &GeneratorCall) -> Result<(Built, Key), MakeError> {
        let generator = self.programs.generator(&call.generator)?;
        let mut key = Key::new();
        key.add("generator")
            .add(&generator.digest)
            .add_value(&(&call.tries, call.input_files.is_empty()));
        self.add_given_files(&mut key, call)?;
        Ok((generator, key))
    }

    pub(super) fn add_given_files(
        &self,
        key: &mut Key,
        call: &GeneratorCall,
    ) -> Result<(), MakeError> {
        for (name, path) in &call.given_files {
            key.add(name.as_os_str().as_encoded_bytes())
                .add(self.digest_of(path)?);
        }
        Ok(())
    }

    /// The input that a new run of the recipe's generator gives.
    pub fn input_again(
        &self,
        runner: &mut Runner,
        recipe: &Recipe,
        call: &GeneratorCall,
    ) -> Result<PathBuf, MakeError> {
        let generator = self.programs.generator(&call.generator)?;
        let products = self.run_generator(runner, &generator, call)?;
        self.framed(recipe, self.pick(call, &products)?.input)
    }

    fn cached_products(
        &self,
        runner: &mut Runner,
        generator: &Built,
        call: &GeneratorCall,
        key: &Key,
    ) -> Result<Products, MakeError> {
        let known = self
            .cache()
            .result(key)
            .and_then(|bytes| postcard::from_bytes::<Products>(&bytes).ok());
        let is_cached = |digest: &String| self.cache().received(digest).is_some();
        if let Some(products) = known
            && products.values().all(is_cached)
        {
            return Ok(products);
        }

        let products = self.run_generator(runner, generator, call)?;
        self.runs.fetch_add(1, Ordering::Relaxed);
        let bytes = postcard::to_stdvec(&products).expect("plain data can be serialised");
        self.cache().store_result(key, &bytes);
        Ok(products)
    }

    fn run_generator(
        &self,
        runner: &mut Runner,
        generator: &Built,
        call: &GeneratorCall,
    ) -> Result<Products, MakeError> {
        let mut last_failure = String::new();
        for arguments in &call.tries {
            let mut products = Products::new();
            let mut store = |name: &str, content: &mut dyn Read| {
                if name.is_empty() || !call.input_files.is_empty() {
                    products.insert(name.into(), self.store(content)?);
                }
                Ok(())
            };
            let run = GeneratorRun {
                arguments,
                files: &call.given_files,
                limits: LIMITS,
            };
            match runner.generate(&generator.executable, run, &mut store)? {
                Some(failure) => last_failure = failure,
                None => return Ok(products),
            }
        }

        Err(MakeError::Failed(format!(
            "`{call}` failed: {last_failure}"
        )))
    }

    fn pick(&self, call: &GeneratorCall, products: &Products) -> Result<Files, MakeError> {
        let file = |name: &str| {
            products
                .get(name)
                .map(|digest| self.path_of(digest))
                .transpose()
        };

        let name = call
            .input_files
            .iter()
            .find(|name| products.contains_key(*name));
        let input = file(name.map_or("", String::as_str))?.expect("stdout is always kept");
        if name.is_none()
            && !call.input_files.is_empty()
            && input.metadata().is_ok_and(|file| file.len() == 0)
        {
            return Err(MakeError::Failed(format!(
                "`{call}` printed nothing, and wrote no file {}",
                call.input_files[0]
            )));
        }

        Ok(Files {
            input,
            answer: call.answer_file.as_deref().map(file).transpose()?.flatten(),
            settings: call
                .settings_file
                .as_deref()
                .map(file)
                .transpose()?
                .flatten(),
        })
    }
}
