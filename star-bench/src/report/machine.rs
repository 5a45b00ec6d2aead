//! The hardware, versions and settings behind a report's figures.

use serde::Serialize;
use star_machine::DeviceInfo;

use crate::Settings;

/// The hardware, versions and settings behind a report's figures.
#[derive(Debug, Serialize)]
pub struct Machine {
    version: &'static str,
    optimised: bool,
    os: &'static str,
    architecture: &'static str,
    threads: usize,
    budget_s: f64,
    devices: Vec<DeviceEntry>,
}

#[derive(Debug, Serialize)]
struct DeviceEntry {
    name: String,
    model: String,
    memory: usize,
    details: String,
    /// What the peers were built with, and the versions of those that were loaded.
    peers: Option<String>,
}

impl Machine {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            optimised: !cfg!(debug_assertions),
            os: std::env::consts::OS,
            architecture: std::env::consts::ARCH,
            threads: settings.threads.get(),
            budget_s: settings.budget.as_secs_f64(),
            devices: Vec::new(),
        }
    }

    pub(crate) fn add_device(&mut self, info: &DeviceInfo) {
        if self.devices.iter().any(|device| device.name == info.name) {
            return;
        }
        self.devices.push(DeviceEntry {
            name: info.name.clone(),
            model: info.model.clone(),
            memory: info.memory,
            details: info.details.clone(),
            peers: None,
        });
    }

    pub(crate) fn add_peer(&mut self, info: &DeviceInfo, version: &str) {
        for device in self.devices.iter_mut().filter(|device| device.name == info.name) {
            match &mut device.peers {
                None => device.peers = Some(version.to_owned()),
                Some(known) if known.contains(version) => {}
                Some(known) => *known = format!("{known}; {version}"),
            }
        }
    }

    /// The same facts for a person.
    pub(crate) fn lines(&self) -> Vec<String> {
        let Self { version, os, architecture, .. } = self;
        let mut lines = vec![format!("star-machine {version} on {os}, {architecture}")];
        lines.extend(self.devices.iter().map(
            |DeviceEntry { name, model, details, peers, .. }| {
                format!(
                    "{name}: {model} ({details}); peers: {}",
                    peers.as_deref().unwrap_or("none")
                )
            },
        ));
        if !self.optimised {
            lines
                .push("This is a debug build: use --release for times that mean something.".into());
        }
        lines
    }
}
